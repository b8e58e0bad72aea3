/**
 * Why a tool is kept whatever its use.
 * - core: it runs the shell, or reads, writes or edits files.
 * - finder: it loads deferred tools, which the agent sends in full without it.
 * - fixed: the agent needs it, or has no way to remove it.
 * - interactive: it asks the user, plans, starts subagents or reaches the web; kept while a person is there.
 */
export type ToolRole = 'core' | 'finder' | 'fixed' | 'interactive';

export interface KnownTool {
  role?: ToolRole;
  /** For the relevance judge, since traces hold no tool descriptions. */
  purpose?: string;
  /** Of its definition, in o200k tokens. Given for the tools that the agent offers by default. */
  tokens?: number;
  /** Of the prompt text that leaves the request with it. */
  listing?: number;
  deferred?: boolean;
  /** Tools that one switch removes: all are masked, or none. */
  group?: string;
  /** Another tool's definition grows by this much without it, so it stays while that one does. */
  spares?: { tool: string; tokens: number };
}

/** What is known of an agent before any trace. Recorded catalogs override its sizes, and add what it lacks. */
export interface Profile {
  tools: ReadonlyMap<string, KnownTool>;
  /** One name for a tool that the agent spells in several ways. */
  canonical?(name: string): string;
  /** The role of a tool that `tools` lacks. */
  roleOfOther?(name: string): ToolRole | undefined;
}

export function toolTable(tools: Record<string, KnownTool>): Profile['tools'] {
  return new Map(Object.entries(tools));
}
