import { hashOf } from '@economizer/contracts/hash';
import { putLast } from './recency';

/**
 * A learner's notes on the conversations that were active last. A state is stored whole after every task, and a task
 * changes one note of hundreds, so each is kept as text: the conversation's key, then the note's JSON.
 */
export type ConversationNotes = string[];

/** Tells a few hundred conversations apart, in less room than their own ids take. */
export function conversationKeyOf(task: { agent: string; conversation: string }): string {
  return hashOf(task.agent, task.conversation).slice(0, 12);
}

export function readNote(notes: ConversationNotes, key: string): unknown {
  const text = notes.findLast((each) => each.startsWith(key));
  return text && JSON.parse(text.slice(key.length));
}

export function writeNote(notes: ConversationNotes, key: string, note: unknown, most: number): void {
  const replacing = notes.findLastIndex((each) => each.startsWith(key));
  putLast(notes, key + JSON.stringify(note), replacing, most);
}
