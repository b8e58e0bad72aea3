import { type KnownTool, type Profile, toolTable } from './profile';

const namespace = /^(?:functions|collaboration|multi_agent_v1|message_user|clock|goals)(?:\.|__)?/;

const spellings = new Map([
  ['web.run', 'web__run'],
  ['web_search', 'web__run'],
  ['request_user_input', 'request_user_input_async'],
]);

const subagents = (purpose: string, tokens?: number): KnownTool => ({
  role: 'interactive',
  group: 'agents',
  purpose,
  tokens,
});

/** Sizes are those of 0.177.4 in code mode, on its built-in provider. */
export const codex: Profile = {
  canonical(name) {
    const bare = name.replace(namespace, '');
    return spellings.get(bare) ?? bare;
  },
  // Codex has no deny list: it has a switch for each tool below, and for MCP tools.
  roleOfOther: (name) => (name.startsWith('mcp__') ? undefined : 'fixed'),
  tools: toolTable({
    exec: { role: 'core' },
    wait: { role: 'core' },
    exec_command: { role: 'core', tokens: 333 },
    write_stdin: { role: 'core', tokens: 167 },
    apply_patch: { role: 'core', tokens: 252 },
    shell: { role: 'core' },
    shell_command: { role: 'core' },
    Bash: { role: 'core' },
    tool_search: { role: 'finder' },
    web__run: { role: 'interactive', purpose: 'searches and reads the web', tokens: 1519 },
    request_user_input_async: { role: 'interactive', purpose: 'asks the user a question', tokens: 295 },
    spawn_agent: { ...subagents('starts a subagent', 450), listing: 800 },
    followup_task: subagents('gives a subagent more work', 132),
    interrupt_agent: subagents('interrupts a subagent', 84),
    list_agents: subagents('lists subagents', 75),
    send_message: subagents('messages a subagent', 101),
    wait_agent: subagents('waits for a subagent', 135),
    list_agent_models: subagents('lists the models for subagents', 56),
    send_input: subagents('messages a subagent'),
    resume_agent: subagents('resumes a subagent'),
    close_agent: subagents('ends a subagent'),
    sleep: { purpose: 'waits for a time', tokens: 112 },
    curr_time: { purpose: 'tells the time', tokens: 90 },
    view_image: { purpose: 'looks at an image file', tokens: 100 },
  }),
};
