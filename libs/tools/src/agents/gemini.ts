import { type Profile, toolTable } from './profile';

/** Sizes are those of 0.72.0 with gemini-3.1-pro-preview; `write_todos` comes with gemini-2.5-pro. */
export const gemini: Profile = {
  tools: toolTable({
    run_shell_command: { role: 'core', tokens: 500 },
    read_file: { role: 'core', tokens: 229 },
    replace: { role: 'core', tokens: 360 },
    write_file: { role: 'core', tokens: 132 },
    ask_user: { role: 'interactive', purpose: 'asks the user a question' },
    enter_plan_mode: { role: 'interactive', purpose: 'starts planning before any edit', tokens: 58 },
    exit_plan_mode: { role: 'interactive', purpose: 'presents a plan for approval' },
    write_todos: { role: 'interactive', purpose: 'keeps a to-do list' },
    invoke_agent: { role: 'interactive', purpose: 'starts a subagent', tokens: 156, listing: 710 },
    web_fetch: { role: 'interactive', purpose: 'fetches a web page', tokens: 144 },
    google_web_search: { role: 'interactive', purpose: 'searches the web', tokens: 138 },
    grep_search: { purpose: 'searches file contents', tokens: 341 },
    glob: { purpose: 'finds files by name', tokens: 225 },
    list_directory: { purpose: 'lists a folder', tokens: 185 },
    update_topic: { purpose: 'tells the user what is being worked on', tokens: 202 },
    activate_skill: { purpose: 'loads packaged instructions', tokens: 147 },
    list_background_processes: { purpose: 'lists background processes', tokens: 90 },
    read_background_output: { purpose: 'reads the output of a background process', tokens: 182 },
  }),
};
