import type { Context } from '../books/breakdown';
import type { Totals } from '../statistics/experiment';
import type { Carried, Conversation, Enrolment } from './conversation';

// The state is stored whole after every task, and is mostly conversations. As tuples they take a third of the room.

export type Packed = [prompt: number, before: PackedCarried, after: PackedCarried, PackedEnrolment | null];

type PackedCarried = [] | [opening: number | null, PackedContext | null, PackedCached | null];
type PackedCached = [at: number, tokens: number, model: string];
type PackedContext = [number, number, number, number, number, number, number];
type PackedTotals = [number, number, number, number, number, number, number, number];
type PackedDraw = [treated: 0 | 1, probability: number];
type PackedEnrolment = [
  ...PackedDraw,
  since: number,
  Enrolment['witness'],
  PackedTotals,
  trials: [...PackedDraw, id: string][],
];

export function pack({ prompt, before, after, enrolment }: Conversation): Packed {
  return [prompt, packCarried(before), packCarried(after), enrolment ? packEnrolment(enrolment) : null];
}

export function unpack(key: string, [prompt, before, after, enrolment]: Packed): Conversation {
  return {
    key,
    prompt,
    before: unpackCarried(before),
    after: unpackCarried(after),
    enrolment: enrolment ? unpackEnrolment(enrolment) : undefined,
  };
}

function packCarried({ opening, context, cached }: Carried): PackedCarried {
  if (opening === undefined && !context && !cached) return [];
  return [
    opening ?? null,
    context ? packContext(context) : null,
    cached ? [cached.at, cached.tokens, cached.model] : null,
  ];
}

function unpackCarried([opening, context, cached]: PackedCarried): Carried {
  return {
    opening: opening ?? undefined,
    context: context ? unpackContext(context) : undefined,
    cached: cached ? { at: cached[0], tokens: cached[1], model: cached[2] } : undefined,
  };
}

function packContext({ size, prefix, reads, toolOutput, added }: Context): PackedContext {
  return [size, prefix, reads, toolOutput, added.readChars, added.otherChars, added.output];
}

function unpackContext([size, prefix, reads, toolOutput, readChars, otherChars, output]: PackedContext): Context {
  return { size, prefix, reads, toolOutput, added: { readChars, otherChars, output } };
}

function packEnrolment({ treated, probability, since, witness, totals, trials }: Enrolment): PackedEnrolment {
  return [
    treated ? 1 : 0,
    probability,
    since,
    witness,
    packTotals(totals),
    trials.map((trial) => [trial.treated ? 1 : 0, trial.probability, trial.id]),
  ];
}

function unpackEnrolment([treated, probability, since, witness, totals, trials]: PackedEnrolment): Enrolment {
  return {
    treated: treated === 1,
    probability,
    since,
    witness,
    totals: unpackTotals(totals),
    trials: trials.map(([treated, probability, id]) => ({ treated: treated === 1, probability, id })),
  };
}

function packTotals(totals: Totals): PackedTotals {
  const { tasks, unpricedTasks, usd, coldUsd, reported, solved, reportedUsd, reportedColdUsd } = totals;
  return [tasks, unpricedTasks, usd, coldUsd, reported, solved, reportedUsd, reportedColdUsd];
}

function unpackTotals(packed: PackedTotals): Totals {
  const [tasks, unpricedTasks, usd, coldUsd, reported, solved, reportedUsd, reportedColdUsd] = packed;
  return { tasks, unpricedTasks, usd, coldUsd, reported, solved, reportedUsd, reportedColdUsd };
}
