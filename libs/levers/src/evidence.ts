import type { Learning } from './lever';

/** What a repository's recent tasks would have cost under each of a lever's candidates. */
export interface ValueEvidence {
  tasks: number;
  /** `tasks`, decayed like the dollars. */
  weight: number;
  /** By candidate. Savings are stated against `baseline`. */
  usd: Record<string, number>;
  baseline: string;
}

/** The organisation's experience with one lever, agent and mode. */
export interface ValuePrior {
  tasks: number;
  /** By candidate: the share of the baseline's cost that it saves; negative where it costs more. */
  savings: Record<string, number>;
}

/** Adds one task's costs by candidate. A negative sign takes them out again. */
export function addCosts(evidence: ValueEvidence, usd: ValueEvidence['usd'], sign: 1 | -1, decay = 1): void {
  evidence.tasks += sign;
  evidence.weight = evidence.weight * decay + sign;
  // A candidate that a change of settings has added starts as neither cheaper nor dearer.
  const unseen = evidence.usd[evidence.baseline] ?? 0;
  for (const [value, cost] of Object.entries(usd))
    evidence.usd[value] = (evidence.usd[value] ?? unseen) * decay + sign * cost;
}

export function savingOf({ usd, baseline }: Pick<ValueEvidence, 'usd' | 'baseline'>, value: string): number {
  const whole = usd[baseline] ?? 0;
  return whole > 0 ? 1 - (usd[value] ?? whole) / whole : 0;
}

/** Beyond this, more tasks change no decision, and the prior can stay the same. */
const priorTasksCounted = 100;

/** Rounded, so that one more task somewhere does not change every repository's policy. */
export function priorOf(repositories: readonly ValueEvidence[]): ValuePrior {
  const total = { tasks: 0, usd: {} as ValueEvidence['usd'], baseline: repositories[0]?.baseline ?? '' };
  const candidates = new Set(repositories.flatMap(({ usd }) => Object.keys(usd)));
  for (const { tasks, usd, baseline } of repositories) {
    total.tasks += tasks;
    for (const value of candidates) total.usd[value] = (total.usd[value] ?? 0) + (usd[value] ?? usd[baseline] ?? 0);
  }
  const savings = Object.keys(total.usd).map((value) => [value, Math.round(savingOf(total, value) * 1_000) / 1_000]);
  return {
    tasks: total.tasks <= 10 ? total.tasks : Math.min(priorTasksCounted, total.tasks - (total.tasks % 10)),
    savings: Object.fromEntries(savings) as ValuePrior['savings'],
  };
}

/** Between the two values of a pair. No value holds a line break. */
const pairing = '\n';

/** Where a lever is learned together with another, its candidates become all pairs of the two's. */
export function withPairs(learning: Learning<string>): Learning<string> {
  const { candidates, jointWith } = learning;
  const pairs =
    jointWith && candidates.flatMap((value) => jointWith.candidates.map((other) => value + pairing + other));
  return { ...learning, candidates: pairs ?? candidates };
}

export function splitCandidate(candidate: string): { value: string; partnerValue?: string } {
  const [value = '', partnerValue] = candidate.split(pairing);
  return { value, partnerValue };
}

/** The cheapest candidate. Undefined until enough tasks have been seen, and while all candidates cost the same. */
export function cheapestCandidate(
  { candidates, minTasks, priorTasks }: Learning<string>,
  own: ValueEvidence | undefined,
  prior: ValuePrior = { tasks: 0, savings: {} },
): string | undefined {
  const priorWeight = Math.min(prior.tasks, priorTasks);
  // The prior includes this repository's own tasks, so the two counts must not be added.
  if (Math.max(own?.tasks ?? 0, priorWeight > 0 ? prior.tasks : 0) < minTasks) return undefined;
  const scores = candidates.map(
    (value) => (own ? own.weight * savingOf(own, value) : 0) + priorWeight * (prior.savings[value] ?? 0),
  );
  return scores.some((score) => score !== 0) ? candidates[scores.indexOf(Math.max(...scores))] : undefined;
}
