/** The agents that have an SDK: `@anthropic-ai/claude-agent-sdk` and `@openai/codex-sdk`. */
export type SdkAgent = 'claude-code' | 'codex';

export interface LauncherOptions {
  /** The agent's own executable. By default the one that its SDK brings. */
  program?: string;
  /** As `economizer run --verify`: a shell command whose exit code is the outcome of each process's last task. */
  verify?: string;
}

/**
 * The path of an executable that starts the agent through `economizer run`. Give it to the Claude Agent SDK as
 * `pathToClaudeCodeExecutable`, or to the Codex SDK as `codexPathOverride`.
 */
export function launcher(agent: SdkAgent, options?: LauncherOptions): string;
