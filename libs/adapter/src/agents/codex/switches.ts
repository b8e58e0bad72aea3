import { knownTool, toolKey } from '@economizer/tools/agents/known';

interface Switch {
  /** The setting, as `-c` takes it, that removes the tool. */
  off: string;
  /** Where the user has set any of these, the tool is theirs to decide on. */
  theirs: string[];
}

/** Codex has no list of denied tools, only a setting for each of these tools or groups. */
const switches = new Map<string, Switch>([
  ['web__run', { off: 'web_search="disabled"', theirs: ['web_search', 'tools.web_search'] }],
  ['agents', { off: 'agents.enabled=false', theirs: ['agents', 'features.multi_agent', 'features.multi_agent_v2'] }],
  [
    'request_user_input_async',
    { off: 'tools.experimental_request_user_input.enabled=false', theirs: ['tools.experimental_request_user_input'] },
  ],
  ['sleep', { off: 'features.sleep_tool=false', theirs: ['features.sleep_tool'] }],
  ['view_image', { off: 'features.view_image=false', theirs: ['features.view_image'] }],
  ['curr_time', { off: 'features.code_mode.excluded_tool_namespaces=["clock"]', theirs: ['features.code_mode'] }],
]);

export const allSwitchedOff = [...switches.values()].map(({ off }) => off);

export const switchName = (tool: string): string => knownTool('codex', tool).group ?? toolKey('codex', tool);

export const switchOf = (tool: string): Switch | undefined => switches.get(switchName(tool));
