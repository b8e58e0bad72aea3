import type { Recorded } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';

/** The key of a learner's record of one conversation. Telemetry numbers its prompts apart, so it has its own. */
export function conversationKeyOf(task: { agent: string; conversation: string; source?: string }): string {
  return hashOf(task.agent, task.conversation, ...(task.source === 'telemetry' ? [task.source] : []));
}

/** What a learner `needs` that keeps a record of each conversation. */
export function conversationKeysIn({ event }: Recorded): string[] {
  return 'digest' in event ? [conversationKeyOf(event.digest)] : [];
}
