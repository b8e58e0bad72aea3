import { conversationKeyOf } from '@economizer/learning/conversation-key';
import type { Digest } from '@economizer/contracts/digest';
import type { Records } from '@economizer/contracts/learner';
import type { Enrolment } from '@economizer/experiments/enrolment';
import type { ConversationHistory } from '@economizer/simulation/history';
import type { Context } from './books/breakdown';
import type { Rows } from './books/page';

/** A conversation between two of its tasks. */
export interface Snapshot extends ConversationHistory {
  context?: Context;
}

/** The ledger's record of one conversation. */
export interface Conversation {
  key: string;
  /** The newest prompt, or -1. */
  prompt: number;
  /** The conversation before and after that prompt's task, so that a correction is booked from the same start. */
  before: Snapshot;
  after: Snapshot;
  enrolment?: Enrolment;
  /** The prompts whose tasks made commits, in order, and the books of the tasks since the last of them. */
  committedAt?: number[];
  uncommitted?: Rows;
  /** By its key in the list of conversations: the page that has it, and its cost so far. */
  listings?: Record<string, { page: string; nanoUsd: number }>;
}

/** One that has no record has no prompt yet. */
export function recall(records: Records, task: Digest): Conversation {
  const key = conversationKeyOf(task);
  return (records.get(key) as Conversation | undefined) ?? { key, prompt: -1, before: {}, after: {} };
}
