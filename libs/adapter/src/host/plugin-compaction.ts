// For a plugin that can have its agent compact. It is bundled into that plugin.
import type { Ask, PluginAnswer } from './plugin-client';

export interface ContextState {
  id: string;
  contextTokens: number;
  /** A prompt has come after the cache expired. */
  isColdReturn?: boolean;
}

/** What to tell the person after compacting. Undefined where none of the active levers asks for a compaction now. */
export async function compactionDue(
  ask: Ask<PluginAnswer>,
  levers: readonly string[] = [],
  state: ContextState,
): Promise<string | undefined> {
  if (levers.length === 0) return undefined;
  return (await ask('compacting.context', state)).notice;
}
