import { anthropic } from './anthropic';
import { gemini } from './gemini';
import { openaiChat } from './openai-chat';
import { openaiResponses } from './openai-responses';
import type { Protocol } from './protocol';

/** The scripted model speaks all of these on one port, and tells them apart by path. */
export const protocols: Protocol[] = [anthropic, gemini, openaiChat, openaiResponses];
