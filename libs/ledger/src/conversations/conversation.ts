import type { Digest } from '@economizer/contracts/digest';
import type { Context } from '../books/breakdown';
import type { Warmth } from '../cache/lifetime';
import type { Draw, Totals } from '../statistics/experiment';
import { type Witness, witnessOf } from '../trials/record';

/** What one task of a conversation leaves for the next. */
export interface Carried {
  context?: Context;
  cached?: Warmth['conversation'];
  /** The size of the conversation's first prompt. */
  opening?: number;
}

/** A conversation's arms, as its first task told them, and what it has counted for so far. */
export interface Enrolment extends Draw {
  trials: (Draw & { id: string })[];
  since: number;
  witness: Witness;
  totals: Totals;
}

export interface Conversation {
  key: string;
  /** The newest prompt, or -1, with what its task began from and what it left. */
  prompt: number;
  before: Carried;
  after: Carried;
  enrolment?: Enrolment;
}

/** Undefined for imported history, which joins no arm. */
export function enrol({ assignment, actor }: Digest, since: number, totals: Totals): Enrolment | undefined {
  if (!assignment) return undefined;
  return {
    treated: assignment.arm === 'treatment',
    probability: assignment.probability,
    trials: assignment.trials.map(({ id, arm, probability }) => ({ id, treated: arm === 'on', probability })),
    since,
    witness: witnessOf(actor),
    totals,
  };
}
