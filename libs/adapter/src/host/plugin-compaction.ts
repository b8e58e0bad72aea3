// For a plugin that can have its agent compact. It is bundled into that plugin.
import type { Ask, PluginAnswer } from './plugin-client';

export interface ContextState {
  id: string;
  tokens: number;
}

/** Why to compact now, in words for the person. Undefined where none of the active levers asks for it. */
export async function reasonToCompact(
  ask: Ask<PluginAnswer>,
  levers: readonly string[] | undefined,
  state: ContextState,
): Promise<string | undefined> {
  return levers?.includes('compaction') ? (await ask('compaction.context', state)).compact : undefined;
}
