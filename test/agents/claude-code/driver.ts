import type { Driver } from '../suite/driver';

const permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'];

/** Starts a subagent, and waits for it. */
export const delegate = {
  name: 'Agent',
  input: { description: 'Look', prompt: 'Look around.', run_in_background: false },
};

export const claude: Driver = {
  agent: 'claude-code',
  program: 'claude',
  configure: ({ modelUrl }) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  headless: (task) => ['-p', task, ...permissions],
  resume: (task) => ['-p', task, '--continue', ...permissions],
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (path, content) => ({ name: 'Write', input: { file_path: path, content } }),
  isMain: ({ tools }) => tools.length > 0,
  // The system prompt's first block is a billing line, ahead of no cache mark of its own, that varies by itself.
  prefixOf: ({ body }) => [body.tools, body.system.slice(1)],
  shrinksBy: 0.55,
};
