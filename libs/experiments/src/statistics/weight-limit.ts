import type { Observed } from './experiment';

// One very costly conversation would widen an interval for thousands after it. So each counts up to a limit, which
// follows from the others of its repository and mode and takes no notice of its arm.

/** The limited costs of the conversations counted so far. */
export interface UsualCost {
  conversations: number;
  usd: number;
}

/** The first limits rest on this guess, which weighs as much as one conversation. */
const guessedUsd = { headless: 1, interactive: 10 };

export function limitFor({ conversations, usd }: UsualCost, mode: keyof typeof guessedUsd, multiple: number): number {
  return (multiple * (usd + guessedUsd[mode])) / (conversations + 1);
}

/** Scales every cost of a conversation alike, so that together they come to the limit at most. */
export function limited(seen: Observed, limitUsd: number): Observed {
  const kept = limitUsd / (seen.usd + (seen.untouchedUsd ?? 0));
  if (!(kept < 1)) return seen;
  return {
    ...seen,
    usd: kept * seen.usd,
    coldUsd: kept * seen.coldUsd,
    reportedUsd: kept * seen.reportedUsd,
    reportedColdUsd: kept * seen.reportedColdUsd,
    excessUsd: (1 - kept) * seen.usd,
  };
}
