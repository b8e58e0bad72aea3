import type { Profile, ToolRole } from './profile';

const file = '(?:files?|text|many_files)';

/** Over a name in snake case. A tool that is wrongly kept costs little, so these match generously. */
const rolesByName: [ToolRole, RegExp][] = [
  ['finder', /^(?:tool_search|search_tools?|find_tools?|load_tools?)$/],
  ['core', /(?:^|_)(?:bash|sh|shell|powershell|terminal|exec|execute|cmd|command|editor|patch|replace)(?:_|$)/],
  [
    'core',
    new RegExp(`^(?:${file}_)?(?:multi_?)?(?:read|view|open|cat|write|create|edit|insert)(?:_to)?(?:_?${file})?$`),
  ],
  ['fixed', /^(?:submit|finish|done|final_answer|task_complete|attempt_completion)$/],
  [
    'interactive',
    /(?:^|_)(?:ask|question|plan|todos?|task|agents?|subagents?|web|webfetch|websearch|browser|fetch)(?:_|$)/,
  ],
];

/** For any other harness, whose tools are known only by their names and by what their calls did. */
export const otherAgent: Profile = {
  tools: new Map(),
  roleOfOther(name) {
    const snake = name
      .replace(/([a-z\d])([A-Z])/g, '$1_$2')
      .replace(/[-. ]/g, '_')
      .toLowerCase();
    return snake.startsWith('mcp_') ? undefined : rolesByName.find(([, pattern]) => pattern.test(snake))?.[0];
  },
};
