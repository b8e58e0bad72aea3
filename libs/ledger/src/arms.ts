import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import type { NeedsContext } from '@economizer/contracts/learner';
import { type Counting, recount } from '@economizer/experiments/count';
import { addTask, enrol } from '@economizer/experiments/enrolment';
import {
  awaitOutcome,
  clearDue,
  dueConversations,
  dueKeys,
  hasSucceeded,
  mergeKey,
  type OutcomesDue,
  waitingKey,
} from '@economizer/experiments/outcomes/schedule';
import { addCommits, recordsCommits } from '@economizer/experiments/outcomes/work';
import { restartControl } from '@economizer/experiments/section';
import { modelChangeIn, noteOpeningModel } from '@economizer/experiments/trials/models';
import { openRecord } from '@economizer/experiments/trials/record';
import { conversationKeyOf } from '@economizer/learning/conversation-key';
import { adoptedPrices } from '@economizer/pricing/adoption';
import { pricingOf, timeOf } from '@economizer/pricing/prices';
import type { Conversation } from './conversations';
import type { LedgerShapes, Posting } from './state';

// Keeps each conversation counted in its arms, as its tasks and its outcome arrive.

const startOf = (task: Digest, recordedAt: number): number => Math.min(timeOf(task) ?? Infinity, recordedAt);

export function recordsNeeded({ event, at }: Recorded, { state, records }: NeedsContext<LedgerShapes>): string[] {
  const enrolmentOf = (key: string): Conversation['enrolment'] =>
    (records.get(key) as Conversation | undefined)?.enrolment;
  if ('digest' in event) {
    const key = conversationKeyOf(event.digest);
    const enrolment = enrolmentOf(key);
    const startsWaiting = recordsCommits(event.digest) && !enrolment?.work;
    return startsWaiting ? [key, waitingKey(enrolment?.since ?? startOf(event.digest, at))] : [key];
  }
  if (event.type === 'pull-request-closed') return event.merged ? event.commits.map(mergeKey) : [];
  if (event.type !== 'outcomes-due') return [];
  const due = dueConversations(state.section.outcomes, records, event);
  const commits = due.flatMap((key) => Object.keys(enrolmentOf(key)?.work?.commits ?? {}));
  return [...dueKeys(state.section.outcomes, event), ...due, ...commits.map(mergeKey)];
}

/** `old` is the task before a correction, and `opening` the size of the conversation's first prompt. */
export function countTask(
  posting: Posting,
  conversation: Conversation,
  opening: number | undefined,
  task: Digest,
  old?: Digest,
): void {
  const {
    state: { section },
    recorded,
    learning,
  } = posting;
  const isEnrolled = conversation.enrolment !== undefined;
  const enrolment = (conversation.enrolment ??= enrol(task, startOf(task, recorded.at), section.restarts));
  if (!enrolment) return;
  const priceOf = adoptedPrices(section.prices);
  recount(countingFor(posting), enrolment, () => {
    if (isEnrolled && old) addTask(enrolment, old, pricingOf(old, priceOf), opening, -1);
    addTask(enrolment, task, pricingOf(task, priceOf), opening, 1);
    if (!recordsCommits(task)) return;
    if (!enrolment.work)
      awaitOutcome(section.outcomes, learning.records, conversation.key, enrolment.since, recorded.seq);
    addCommits((enrolment.work ??= { commits: {} }), task, recorded.at);
  });
  if (isEnrolled) return;
  for (const { models } of [section, ...enrolment.trials.map(({ id }) => openRecord(section.trials, id, recorded.at))])
    noteOpeningModel(models, task, enrolment.since);
  const reason = modelChangeIn(Object.values(section.models));
  if (reason) restartControl(section, { at: recorded.at, reason });
}

export function settleOutcomes(posting: Posting, due: OutcomesDue): void {
  const { outcomes } = posting.state.section;
  const { records } = posting.learning;
  for (const key of dueConversations(outcomes, records, due)) {
    const conversation = records.get(key) as Conversation;
    const { enrolment } = conversation;
    if (!enrolment?.work) continue;
    const success = hasSucceeded(outcomes, records, enrolment.work, enrolment.since, due);
    recount(countingFor(posting), enrolment, () => (enrolment.work = { commits: {}, success }));
    records.set(key, conversation);
  }
  clearDue(outcomes, records, due);
}

function countingFor({ state, recorded, learning }: Posting): Counting {
  return { section: state.section, settings: learning.settings.ledger, now: recorded.at };
}
