import {
  conversationKeyOf,
  type ConversationNotes,
  readNote,
  writeNote,
} from '@economizer/contracts/conversation-notes';
import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import type { Conversation } from './conversation';
import { pack, type Packed, unpack } from './packed';

/** The modes are apart so that a fleet's runs cannot push people's conversations out. */
export type Conversations = Record<Mode, ConversationNotes>;

/** A conversation that goes on after so many others were active counts as a new one. */
const kept: Record<Mode, number> = { headless: 50, interactive: 300 };

/** A copy of the task's conversation. One that is not remembered has no prompt yet. */
export function recall(conversations: Conversations, task: Digest): Conversation {
  const key = conversationKeyOf(task);
  const packed = readNote(conversations[task.mode], key) as Packed | undefined;
  return packed ? unpack(key, packed) : { key, prompt: -1, before: {}, after: {} };
}

export function remember(conversations: Conversations, mode: Mode, conversation: Conversation): void {
  writeNote(conversations[mode], conversation.key, pack(conversation), kept[mode]);
}
