import type { Usage } from '@economizer/contracts/trace';
import { totalUsage } from '../../test/harness/model/server';
import type { Figure } from '../benchmark';
import type { Played, Stream } from './stream';

function dollars(billed: Usage[], rates: Usage): number {
  const total = Object.entries(totalUsage(billed)) as [keyof Usage, number][];
  return total.reduce((sum, [tokenClass, tokens]) => sum + tokens * rates[tokenClass], 0) / 1e6;
}

export function figuresOf(
  { driver, variant, rates, conversations }: Stream,
  { alone, paper, ours }: Record<'alone' | 'paper' | 'ours', Played>,
): Figure[] {
  const billOf = ({ billed }: Played, from = 0): number => dollars(billed.slice(from), rates);
  const savingOf = (played: Played, from = 0): number => 100 * (1 - billOf(played, from) / billOf(alone, from));

  const compared = (what: string, from: number): Figure => ({
    what,
    value: savingOf(ours, from),
    unit: '%',
    baseline: { what: "the paper preset's", value: savingOf(paper, from) },
  });

  function checked(name: string, played: Played): Figure[] {
    const [costUsd, netUsd] = [played.ledger?.costUsd ?? NaN, played.ledger?.computed.netUsd ?? NaN];
    const computed = (100 * netUsd) / (costUsd + netUsd);
    return [
      { what: `${name}, bill`, value: billOf(played), unit: '$' },
      {
        what: `${name}, the ledger's cost off the bill`,
        value: Math.abs(costUsd - billOf(played)),
        unit: '$',
        mustReach: { atMost: 0.001 },
      },
      { what: `${name}, the ledger's computed saving`, value: computed, unit: '%' },
      {
        what: `${name}, that off the billed saving`,
        value: Math.abs(computed - savingOf(played)),
        unit: 'points',
        mustReach: { atMost: 2 },
      },
    ];
  }

  return [
    { what: 'the agent alone, bill', value: billOf(alone), unit: '$' },
    ...checked('paper preset', paper),
    ...checked('our default', ours),
    compared('our billed saving', 0),
    compared('our billed saving in the second half', conversations.length / 2),
  ].map((figure) => ({ ...figure, what: `${driver.agent}, ${variant}: ${figure.what}` }));
}
