import type { Digest, Turn } from '@economizer/contracts/digest';

export type DearTier = 'claudeFast' | 'codexPriority' | 'codexUnasked' | 'other';

/** On these models Codex's terminal interface asks for priority by itself. It records a tier only where one was set. */
const priorityByDefault = /(^|\/)gpt-6-(sol|luna)\b/;

/** A task's requests on a tier that costs extra, and the same ones on the standard tier. */
export function dearTiersOf({ agent, mode, turns }: Digest): { tier: DearTier; dearer: Turn[]; standard: Turn[] }[] {
  const chosen = turns.filter(({ tier, speed }) => tier === 'priority' || speed === 'fast');
  const unasked = turns.filter(
    ({ tier, model }) => agent === 'codex' && mode === 'interactive' && !tier && priorityByDefault.test(model),
  );
  const tier: DearTier = agent === 'codex' ? 'codexPriority' : agent === 'claude-code' ? 'claudeFast' : 'other';
  return [
    { tier, dearer: chosen, standard: chosen.map((turn) => ({ ...turn, tier: undefined, speed: undefined })) },
    {
      tier: 'codexUnasked' as const,
      dearer: unasked.map((turn) => ({ ...turn, tier: 'priority' })),
      standard: unasked,
    },
  ].filter(({ dearer }) => dearer.length > 0);
}
