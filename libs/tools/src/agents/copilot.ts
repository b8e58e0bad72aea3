import { type Profile, toolTable } from './profile';

/** Sizes are those of 1.0.102, offline. */
export const copilot: Profile = {
  tools: toolTable({
    bash: { role: 'core', tokens: 606 },
    // A slow command goes on in the background, and only these reach it.
    read_bash: { role: 'core', tokens: 225 },
    stop_bash: { role: 'core', tokens: 100 },
    write_bash: { role: 'core' },
    powershell: { role: 'core' },
    read_powershell: { role: 'core' },
    stop_powershell: { role: 'core' },
    write_powershell: { role: 'core' },
    view: { role: 'core', tokens: 197 },
    create: { role: 'core', tokens: 125 },
    edit: { role: 'core', tokens: 217 },
    apply_patch: { role: 'core' },
    str_replace_editor: { role: 'core' },
    task_complete: { role: 'fixed' },
    ask_user: { role: 'interactive', purpose: 'asks the user a question' },
    exit_plan_mode: { role: 'interactive', purpose: 'presents a plan for approval' },
    web_fetch: { role: 'interactive', purpose: 'fetches a web page' },
    web_search: { role: 'interactive', purpose: 'searches the web' },
    task: { role: 'interactive', purpose: 'starts a subagent', tokens: 633, listing: 982 },
    read_agent: { role: 'interactive', purpose: "reads a subagent's result", tokens: 294 },
    write_agent: { role: 'interactive', purpose: 'messages a subagent', tokens: 503 },
    list_agents: { role: 'interactive', purpose: 'lists subagents', tokens: 274 },
    session_store_sql: { purpose: 'queries the history of earlier sessions', tokens: 1622 },
    sql: { purpose: "keeps notes and to-dos in the session's database", tokens: 154, listing: 532 },
    skill: { purpose: 'loads packaged instructions', tokens: 192 },
    grep: { purpose: 'searches file contents', tokens: 355 },
    glob: { purpose: 'finds files by name', tokens: 124 },
    list_bash: { purpose: 'lists running shells', tokens: 86 },
    fetch_copilot_cli_documentation: { purpose: "reads the agent's own manual", tokens: 50, listing: 142 },
  }),
};
