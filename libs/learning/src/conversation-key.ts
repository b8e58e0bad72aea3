import { hashOf } from '@economizer/contracts/hash';

/** Tells a few hundred conversations apart, in less room than their own ids take. */
export function conversationKeyOf(task: { agent: string; conversation: string }): string {
  return hashOf(task.agent, task.conversation).slice(0, 12);
}
