import { conversationKeyOf } from '@economizer/learning/conversation-key';
import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import { putLast } from '@economizer/learning/recency';
import type { Enrolment } from '@economizer/experiments/enrolment';
import type { ConversationHistory } from '@economizer/simulation/history';
import type { Context } from './books/breakdown';

/** A conversation between two of its tasks. */
export interface Snapshot extends ConversationHistory {
  context?: Context;
}

export interface Conversation {
  key: string;
  /** The newest prompt, or -1. */
  prompt: number;
  /** The conversation before and after that prompt's task, so that a correction is booked from the same start. */
  before: Snapshot;
  after: Snapshot;
  enrolment?: Enrolment;
}

/** The least recently active first. The modes are apart so that a fleet's runs cannot push people's conversations out. */
export type RecentConversations = Record<Mode, Conversation[]>;

/** A conversation that goes on after so many others were active counts as a new one. */
const kept: Record<Mode, number> = { headless: 50, interactive: 300 };

/** Gives a new conversation, with prompt -1, where it is not among the recent ones. */
export function recall(conversations: RecentConversations, task: Digest): Conversation {
  const key = conversationKeyOf(task);
  return conversations[task.mode].findLast((each) => each.key === key) ?? { key, prompt: -1, before: {}, after: {} };
}

export function remember(conversations: RecentConversations, mode: Mode, conversation: Conversation): void {
  putLast(conversations[mode], conversation, conversations[mode].lastIndexOf(conversation), kept[mode]);
}
