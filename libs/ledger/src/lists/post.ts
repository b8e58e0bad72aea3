import { type Digest, isRemainder } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import { conversationKeyOf } from '@economizer/learning/conversation-key';
import { adoptedPrices } from '@economizer/pricing/adoption';
import { pricingOf, timeOf } from '@economizer/pricing/prices';
import { monthOf, shardOf } from '../books/stamps';
import { recall } from '../conversations';
import type { LedgerState, Posting } from '../state';
import { indexPage, type ListedTask, listPrefix, promptsPerPart, widened } from './pages';
import { spendOf } from './spend';

const conversationsPerPage = 40;

/** A conversation's telemetry and its trace are listed as one, under the trace's record. */
const asTraced = (task: Digest): Digest => ({ ...task, source: 'live' });

export function listingNeeded({ event }: Recorded): string[] {
  return 'digest' in event && event.digest.source === 'telemetry' ? [conversationKeyOf(asTraced(event.digest))] : [];
}

function nextPage({ listed, section }: LedgerState, actor: string): string {
  const shard = shardOf(actor);
  const before = listed[shard] ?? 0;
  listed[shard] = before + 1;
  if (before === 0) section.lists.shards += shard;
  return listPrefix(shard) + String(Math.floor(before / conversationsPerPage));
}

/** Adds a task to the list of conversations, or takes it out. */
export function listTask({ state, learning }: Posting, task: Digest, sign: 1 | -1): void {
  const { id, agent, mode, workload, source, actor, turns, turnCount } = task;
  // An adapter's trace has replaced all of it.
  if (source === 'telemetry' && turns.length === 0) return;
  const conversation = recall(learning.records, asTraced(task));
  const key = hashOf(conversation.key, actor.id, Math.floor(task.prompt / promptsPerPart));
  const listing = ((conversation.listings ??= {})[key] ??= { page: nextPage(state, actor.id), nanoUsd: 0 });
  const spend = spendOf(turns, pricingOf(task, adoptedPrices(state.section.prices)));
  listing.nanoUsd += sign * spend.nanoUsd;
  learning.records.set(conversation.key, conversation);

  const at = timeOf(task);
  const listed: ListedTask = {
    at,
    source,
    turns: turnCount,
    ...spend,
    ...(!isRemainder(task) && { outcome: task.outcome }),
  };
  const tasks = { [id]: sign > 0 ? listed : null };
  learning.write(listing.page, {
    list: { [key]: { actor: actor.id, team: actor.team, agent, mode, workload, tasks } },
  });
  if (sign < 0) return;
  const bounds = { firstAt: at ?? 0, lastAt: at ?? 0, taskCost: spend.nanoUsd, conversationCost: listing.nanoUsd };
  state.section.lists.bounds = widened(state.section.lists.bounds, bounds);
  learning.write(indexPage(monthOf(at)), { index: { [listing.page]: bounds } });
}
