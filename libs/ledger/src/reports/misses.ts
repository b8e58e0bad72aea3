import { type MissCause, missCauses, type Misses } from '@economizer/contracts/api/savings';
import { percent } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import type { TextTable } from '@economizer/format/text-table';
import type { Amounts } from './lines';

const wording: Record<MissCause, [title: string, remedy: string]> = {
  pause: ['A pause', 'The lever `idle` keeps the cache warm or compacts. Start unrelated work in a new conversation.'],
  tools: ['Changed tools', 'Connect MCP servers and plugins before a conversation starts, and leave them connected.'],
  systemPrompt: ['Changed system prompt', 'Change instructions, output style or version between conversations.'],
  model: [
    'Changed model',
    'A cache belongs to one model. Choose it at the start, or give the other work to a subagent.',
  ],
  messages: ['Changed messages', 'Look for rewinds, and for a hook or proxy that rewrites earlier messages.'],
  compaction: ["At the agent's compactions", 'Nothing: a summary starts a new history.'],
  unknown: [
    'Unknown',
    'Providers drop some entries early. Check that any gateway keeps a conversation on one account and region.',
  ],
  ourCompaction: ['At our compactions', 'Nothing: the saving of `compaction` and `idle` is net of this.'],
  ourMask: ['At our mask changes', 'Nothing: the saving of tool pruning is net of this.'],
};

export const missTitle = (cause: MissCause): string => wording[cause][0];

const isOurs = (cause: MissCause): boolean => cause === 'ourCompaction' || cause === 'ourMask';

export function missesOf(amounts: Amounts): Misses {
  const { 'spent:treatment': treatedUsd = 0, 'spent:control': controlUsd = 0 } = amounts;
  const causes = missCauses.map((cause) => {
    const [treated = 0, control = 0, neither = 0] = (['treatment', 'control', 'none'] as const).map(
      (arm) => amounts[`miss:${cause}:${arm}`],
    );
    const [title, remedy] = wording[cause];
    return {
      cause,
      title,
      isOurs: isOurs(cause),
      usd: treated + control + neither,
      treatedShare: treatedUsd > 0 ? treated / treatedUsd : null,
      controlShare: controlUsd > 0 ? control / controlUsd : null,
      remedy,
    };
  });
  // Ours are shown at zero too, once a policy has been applied.
  return causes
    .filter((each) => each.usd > 0 || (each.isOurs && treatedUsd > 0))
    .sort((a, b) => Number(a.isOurs) - Number(b.isOurs) || b.usd - a.usd);
}

/** The misses as a table, for the terminal, the page and the dashboard alike. */
export function describeMisses(misses: Misses, costUsd: number): TextTable {
  const hasArms = misses.some(({ treatedShare }) => treatedShare !== null);
  const others = (arm: 'treatedShare' | 'controlShare'): string =>
    percent(
      misses[0]?.[arm] === null ? null : misses.reduce((sum, each) => sum + (each.isOurs ? 0 : (each[arm] ?? 0)), 0),
    );
  const comparison = ` Apart from our own compactions and mask changes, they are ${others('treatedShare')} of the spend under the policy and ${others('controlShare')} in the control group. Any other miss of ours would show as a gap between the two.`;
  return {
    title: 'Cache misses',
    endsInProse: true,
    note: `Paid beyond the read price, for text that had been sent before.${hasArms ? comparison : ''}`,
    header: ['Cause', 'Cost', 'Share', ...(hasArms ? ['Policy', 'Control'] : []), 'What to do'],
    rows: misses.map(({ title, usd, treatedShare, controlShare, remedy }) => [
      title,
      dollars(usd),
      ...[usd / costUsd, ...(hasArms ? [treatedShare, controlShare] : [])].map(percent),
      remedy,
    ]),
  };
}
