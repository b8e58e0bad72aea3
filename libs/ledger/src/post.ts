import { type Digest, isRemainder } from '@economizer/contracts/digest';
import { priorGroup } from '@economizer/contracts/learner';
import type { ModelAnswered } from '@economizer/contracts/models';
import { leanValues } from '@economizer/levers/lean';
import { levers } from '@economizer/levers/registry';
import { adoptedPrices } from '@economizer/pricing/adoption';
import { costOf, pricedCost, pricingOf, savedUsd } from '@economizer/pricing/prices';
import { withCompactionsOf } from '@economizer/simulation/compaction';
import { conversationAfter, prefixAfter } from '@economizer/simulation/history';
import { Simulation } from '@economizer/simulation/simulation';
import { countTask } from './arms';
import { extendCurve } from './books/curve';
import { callsPage, type Rows } from './books/page';
import { addWork } from './books/pull-requests';
import { RowBuilder } from './books/rows';
import { bookTask } from './books/task';
import { writeRows } from './books/write';
import { recall, type Snapshot } from './conversations';
import { noteSighting } from './fleet/pages';
import { listTask } from './lists/post';
import { hasRoom, type Posting } from './state';
import { maskedTokensOf, withSizesOf } from './tool-tokens';
import { addEvidence, addUse, learnedValues } from './values';

export function postTask(posting: Posting, task: Digest): void {
  const { state, learning } = posting;
  const group = priorGroup(task);
  const conversation = recall(learning.records, task);
  const isNewest = task.prompt > conversation.prompt;
  const before = isNewest ? conversation.after : {};
  if (task.catalog && hasRoom(state.tools, group)) state.tools[group] = withSizesOf(task, state.tools[group] ?? []);

  const { after, rows } = post(posting, task, before, 1);
  addWork(posting, conversation, task, rows);
  countTask(posting, conversation, before.openingTokens, task);
  if (!learning.late) addUse(state.section, task);
  if (!learning.late && hasRoom(state.prefixes, group))
    state.prefixes[group] = prefixAfter(state.prefixes[group], task, maskedTokensOf(task, state.tools[group] ?? []));
  if (hasRoom(state.compactions, group) && task.turns.some(({ compacted }) => compacted))
    state.compactions[group] = withCompactionsOf(task, after.openingTokens, state.compactions[group]);
  if (isNewest) Object.assign(conversation, { prompt: task.prompt, before, after });
  learning.records.set(conversation.key, conversation);
  listTask(posting, task, 1);
  noteSighting(posting, task);
}

/** Both versions are booked in the same circumstances, so that whatever they have in common cancels exactly. */
export function postCorrection(posting: Posting, old: Digest, task: Digest): void {
  const conversation = recall(posting.learning.records, task);
  const isNewest = conversation.prompt === task.prompt;
  const before = isNewest ? conversation.before : {};
  const tasks = Number(isRemainder(old)) - Number(isRemainder(task));
  extendCurve(posting.state.curve, { tasks, costUsd: 0, savedUsd: 0 });
  const undone = post(posting, old, before, -1);
  const { after, rows } = post(posting, task, before, 1);
  addWork(posting, conversation, task, rows, { task: old, rows: undone.rows });
  countTask(posting, conversation, before.openingTokens, task, old);
  if (isNewest) conversation.after = after;
  posting.learning.records.set(conversation.key, conversation);
  listTask(posting, old, -1);
  listTask(posting, task, 1);
  noteSighting(posting, task);
}

export function postOwnCall(posting: Posting, { task, purpose, model, usage }: ModelAnswered): void {
  const { state, recorded, learning } = posting;
  const { at } = recorded;
  const pricing = { at, priceOf: adoptedPrices(state.section.prices) };
  const rows = new RowBuilder(pricing, { team: null, actor: null, agent: null, subscription: false });
  rows.book({ model, usage }, 'ownCalls');
  writeRows(posting, at, null, rows.build(1));
  learning.write(callsPage(task), { calls: [{ purpose, model, usage, at }] });
  const usd = costOf({ model, usage }, pricing) ?? 0;
  state.section.control.ownUsd += usd;
  extendCurve(state.curve, { tasks: 0, costUsd: 0, savedUsd: -usd });
}

/** Adds a task to the books, the curve and the levers' evidence, or takes it out. Gives its rows, and the conversation after it. */
function post(posting: Posting, task: Digest, before: Snapshot, sign: 1 | -1): { rows: Rows; after: Snapshot } {
  const { state, recorded, learning } = posting;
  const group = priorGroup(task);
  const isNew = recorded.event.type === 'task-closed';
  const pricing = pricingOf(task, adoptedPrices(state.section.prices));
  const history = { ...before, prefix: state.prefixes[group], compactions: state.compactions[group] };
  const maskedTokens = maskedTokensOf(task, state.tools[group] ?? []);
  const simulation = new Simulation({ task, history, maskedTokens, pricing }, levers);
  const undone = simulation.stages('undone', simulation.withoutLevers);
  const learned = learnedValues(state.section, task, learning.settings, { isOn: () => true });
  const values = leanValues(learned);

  const { rows: booked, context } = bookTask(task, { context: before.context, pricing, simulation, undone, values });
  const rows = booked.build(sign);
  writeRows(posting, pricing.at, task.actor.id, rows);
  addEvidence(state.section, task, {
    simulation,
    settings: learning.settings,
    learned,
    sign,
    isNew: isNew && !learning.late,
  });
  extendCurve(state.curve, {
    tasks: Number(isNew && !isRemainder(task)),
    costUsd: sign * pricedCost(task.turns, pricing),
    savedUsd: sign * savedUsd(undone.at(-1)?.after ?? task.turns, task.turns, pricing),
  });
  return { rows, after: { ...conversationAfter(before, task, simulation.carried), context } };
}
