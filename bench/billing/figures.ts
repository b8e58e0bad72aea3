import type { Figure } from '../benchmark';
import type { Played } from './stream';

export function billOf({ bills }: Pick<Played, 'bills'>, from = 0): number {
  return bills.slice(from).reduce((sum, { usd }) => sum + usd, 0);
}

/** In percent of the bill of the agent alone. */
export function savingOf(played: Pick<Played, 'bills'>, alone: Pick<Played, 'bills'>, from = 0): number {
  return 100 * (1 - billOf(played, from) / billOf(alone, from));
}

/** A claimed saving, and how far it is from the billed one. The bound is relative, so that a claim of nothing fails. */
export function claimed(what: string, usd: number, billedUsd: number): Figure[] {
  const off = (100 * Math.abs(usd - billedUsd)) / Math.abs(billedUsd);
  return [
    { what, value: usd, unit: '$' },
    { what: `${what}, off the billed saving`, value: off, unit: '%', mustReach: { atMost: 20 } },
  ];
}

function isUntouched({ traces }: Played): boolean {
  return traces.every(({ task }) => {
    const { maskedTools = [], injectedTokens = 0, values = {} } = task.assignment?.applied ?? {};
    const changed = Object.values(values).filter(({ set, otherwise }) => set !== otherwise);
    return maskedTools.length + injectedTokens + changed.length === 0;
  });
}

/** A bill under Economizer, and what the ledger makes of it. Where no lever acted, the bills differ by noise alone. */
export function ledgerFigures(played: Played, alone: Played): Figure[] {
  const [costUsd, netUsd] = [played.ledger?.costUsd ?? NaN, played.ledger?.computed.netUsd ?? NaN];
  const savedUsd = billOf(alone) - billOf(played);
  const credit = "the ledger's credit";
  return [
    { what: 'bill', value: billOf(played), unit: '$' },
    {
      what: "the ledger's cost off the bill",
      value: Math.abs(costUsd - billOf(played)),
      unit: '$',
      mustReach: { atMost: 0.001 },
    },
    { what: 'saved on the bill', value: savedUsd, unit: '$' },
    ...(isUntouched(played)
      ? [{ what: `${credit}, with no lever applied`, value: Math.abs(netUsd), unit: '$', mustReach: { atMost: 0 } }]
      : claimed(credit, netUsd, savedUsd)),
  ];
}

export function named(name: string, figures: Figure[]): Figure[] {
  return figures.map((figure) => ({ ...figure, what: `${name}: ${figure.what}` }));
}
