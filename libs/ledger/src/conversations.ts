import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import type { Assignment } from '@economizer/contracts/trace';
import type { Context } from './books/breakdown';
import type { Warmth } from './cache/lifetime';
import type { Totals } from './statistics/experiment';
import { type Witness, witnessOf } from './trials/record';

/** What one task of a conversation leaves for the next. */
export interface Carried {
  context?: Context;
  cached?: Warmth['conversation'];
  /** The size of the conversation's first prompt. */
  opening?: number;
}

/** A conversation's arms, as its first task told them, and what it has counted for so far. */
export interface Enrolment extends Pick<Assignment, 'arm' | 'probability' | 'trials'> {
  since: number;
  witness: Witness;
  totals: Totals;
}

export interface Conversation {
  id: string;
  agent: string;
  /** The newest prompt, with what its task began from and what it left. */
  prompt: number;
  before: Carried;
  after: Carried;
  enrolment?: Enrolment;
}

/** Least recently active first. The modes are apart so that a fleet's runs cannot push people's conversations out. */
export type Conversations = Record<Mode, Conversation[]>;

/** A conversation that goes on after so many others were active counts as a new one. */
const kept: Record<Mode, number> = { headless: 50, interactive: 300 };

export function findConversation(conversations: Conversations, task: Digest): Conversation | undefined {
  return conversations[task.mode].findLast(({ id, agent }) => id === task.conversation && agent === task.agent);
}

/** Finds or starts the task's conversation, and makes it the most recent. */
export function touchConversation(conversations: Conversations, task: Digest): Conversation {
  const list = conversations[task.mode];
  const known = findConversation(conversations, task);
  if (known) list.splice(list.lastIndexOf(known), 1);
  else if (list.length >= kept[task.mode]) list.shift();
  const conversation = known ?? { id: task.conversation, agent: task.agent, prompt: -1, before: {}, after: {} };
  list.push(conversation);
  return conversation;
}

/** Undefined for imported history, which joins no arm. */
export function enrol(task: Digest, since: number, totals: Totals): Enrolment | undefined {
  if (!task.assignment) return undefined;
  const { arm, probability, trials } = task.assignment;
  return { arm, probability, trials, since, witness: witnessOf(task.actor), totals };
}
