import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import { type Lesson, priorGroup } from '@economizer/contracts/learner';
import type { ModelAnswered } from '@economizer/contracts/models';
import { extendCurve } from './books/curve';
import { callsPage, monthPage } from './books/page';
import { type Booking, bookTask } from './books/task';
import { Voucher } from './books/voucher';
import { addCacheEvidence, emptyCacheEvidence, weightOf } from './cache/choice';
import { warmthAfter } from './cache/warmth';
import { isMainRequest, savedUsd } from './computed/rewrites';
import { maskedTokensOf, withSizesOf } from './computed/tool-tokens';
import { countConversation } from './control/count';
import { addTotals, noTotals, totalsOf } from './control/totals';
import { type Carried, type Conversation, enrol } from './conversations/conversation';
import { recall, remember } from './conversations/recent';
import { costOf, pricedCost, pricingOf, timeOf } from '@economizer/pricing/prices';
import type { LedgerShapes, LedgerState } from './state';
import type { Totals } from './statistics/experiment';
import { promptSize } from '@economizer/pricing/usage';

/** One event being posted to one repository's books. */
export interface Posting {
  state: LedgerState;
  recorded: Recorded;
  lesson: Lesson<LedgerShapes>;
}

/** Agents' names come from traces, so a repository learns about only so many pairs of agent and mode. */
const groupsKept = 32;

export function postTask(posting: Posting, task: Digest): void {
  const { state, lesson } = posting;
  const group = priorGroup(task);
  const conversation = recall(state.conversations, task);
  const follows = task.prompt > conversation.prompt;
  const carried = follows ? conversation.after : {};
  if (task.catalog && hasRoom(state.tools, group)) state.tools[group] = withSizesOf(task, state.tools[group] ?? []);

  const booking = post(posting, task, carried, 1);
  weighLifetimes(posting, task, booking, 1, lesson.late ? 1 : lesson.settings.ledger.cacheDecay);
  recount(posting, conversation, carried, task);

  const { shared } = warmthAfter({ shared: state.shared[group] }, task, booking.maskedTokens);
  if (!lesson.late && hasRoom(state.shared, group)) state.shared[group] = shared;
  if (follows) {
    conversation.prompt = task.prompt;
    conversation.before = carried;
    conversation.after = left(task, carried, booking);
  }
  remember(state.conversations, task.mode, conversation);
}

/** Both versions are booked in the same circumstances, so that whatever they have in common cancels exactly. */
export function postCorrection(posting: Posting, before: Digest, task: Digest): void {
  const conversation = recall(posting.state.conversations, task);
  const isRemembered = conversation.prompt >= 0;
  const isNewest = conversation.prompt === task.prompt;
  const carried = isNewest ? conversation.before : {};
  weighLifetimes(posting, before, post(posting, before, carried, -1), -1);
  const booking = post(posting, task, carried, 1);
  weighLifetimes(posting, task, booking, 1);
  recount(posting, isRemembered ? conversation : undefined, carried, task, before);
  if (isNewest) conversation.after = left(task, carried, booking);
  if (isRemembered) remember(posting.state.conversations, task.mode, conversation);
}

export function postOwnCall(posting: Posting, { task, purpose, model, usage }: ModelAnswered): void {
  const { state, recorded, lesson } = posting;
  const { at } = recorded;
  const voucher = new Voucher(at, { team: null, agent: null, subscription: false });
  voucher.book({ model, usage }, 'ownCalls');
  write(posting, voucher, 1);
  lesson.write(callsPage(task), { calls: [{ purpose, model, usage, at }] });
  const usd = costOf({ model, usage }, { at, own: lesson.settings.ledger.prices }) ?? 0;
  state.section.control.ownUsd += usd;
  extendCurve(state.curve, { tasks: 0, costUsd: 0, savedUsd: -usd });
}

function post(posting: Posting, task: Digest, { context, cached, opening }: Carried, sign: 1 | -1): Booking {
  const { state, recorded, lesson } = posting;
  const group = priorGroup(task);
  const warmth = { conversation: cached, shared: state.shared[group] };
  const maskedTokens = maskedTokensOf(task, state.tools[group] ?? []);
  const booking = bookTask(task, { context, opening, warmth, maskedTokens });
  write(posting, booking.voucher, sign);
  const pricing = pricingOf(task, lesson.settings.ledger);
  extendCurve(state.curve, {
    tasks: Number(recorded.event.type === 'task-closed'),
    costUsd: sign * pricedCost(task.turns, pricing),
    savedUsd: sign * savedUsd(booking.undone.withoutAny, task.turns, pricing),
  });
  return booking;
}

function write({ state, recorded, lesson }: Posting, voucher: Voucher, sign: 1 | -1): void {
  const page = monthPage(voucher.at);
  lesson.write(page, { rows: voucher.rows(sign), stamp: recorded.seq });
  state.section.stamps[page] = (state.section.stamps[page] ?? 0) + recorded.seq;
}

function weighLifetimes(
  { state, lesson }: Posting,
  task: Digest,
  { byLifetime }: Booking,
  sign: 1 | -1,
  decay = 1,
): void {
  const group = priorGroup(task);
  if (!byLifetime || !hasRoom(state.section.cache, group)) return;
  const pricing = pricingOf(task, lesson.settings.ledger);
  const usd = { '5m': weightOf(byLifetime['5m'], pricing), '1h': weightOf(byLifetime['1h'], pricing) };
  addCacheEvidence((state.section.cache[group] ??= emptyCacheEvidence()), usd, sign, decay);
}

/**
 * A conversation counts once, so it is taken out of its arms and put back with its new totals. One that is no longer
 * remembered is taken to consist of the corrected task, which is exact for a headless run.
 */
function recount(
  posting: Posting,
  conversation: Conversation | undefined,
  { opening }: Carried,
  task: Digest,
  before?: Digest,
): void {
  const { state, recorded, lesson } = posting;
  const totals = (digest: Digest): Totals => totalsOf(digest, pricingOf(digest, lesson.settings.ledger), opening);
  const since = Math.min(timeOf(task) ?? Infinity, recorded.at);
  const counted = conversation ? conversation.enrolment : before && enrol(before, since, totals(before));
  const enrolment = counted ?? enrol(task, since, noTotals());
  if (!enrolment) return;
  countConversation(state.section, enrolment, -1, recorded.at);
  if (counted && before?.assignment) addTotals(enrolment.totals, totals(before), -1);
  if (task.assignment) addTotals(enrolment.totals, totals(task), 1);
  countConversation(state.section, enrolment, 1, recorded.at);
  if (conversation) conversation.enrolment = enrolment;
}

function left(task: Digest, carried: Carried, { context }: Booking): Carried {
  const first = task.turns.find(isMainRequest);
  const cached = warmthAfter({ conversation: carried.cached }, task).conversation;
  return { context, cached, opening: carried.opening ?? (first && promptSize(first)) };
}

function hasRoom(groups: object, group: string): boolean {
  return group in groups || Object.keys(groups).length < groupsKept;
}
