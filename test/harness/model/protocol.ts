import type { IncomingHttpHeaders } from 'node:http';
import type { Usage } from '@economizer/contracts/trace';

export interface ToolCall {
  name: string;
  input: unknown;
}

/** What the scripted model says, or how it fails. */
export interface Reply {
  text?: string;
  calls?: ToolCall[];
  /** Answer with this HTTP status and the protocol's error body; a 429 carries `retry-after`. */
  status?: number;
  /** That body, in place of the usual one. */
  error?: object;
  retryAfterSeconds?: number;
  /** Say that the answer was cut off at its length limit. */
  truncated?: boolean;
  /** Never answer. */
  hang?: boolean;
  /** Answer 200 with a body that does not parse. */
  malformed?: boolean;
  /** Bill this in place of what the server's usage function says. */
  usage?: Partial<Usage>;
  /** More fields for Anthropic's `usage`, such as `speed`. */
  usageFields?: object;
}

/** A request in terms that all protocols share. */
export interface Prompt {
  model: string;
  stream: boolean;
  /** The names of the tools whose definitions were sent. */
  tools: string[];
  /** The system prompt's text. */
  system: string;
  /** Each message's text, with its tool calls and results. */
  messages: { role: string; text: string }[];
}

export interface ModelRequest extends Prompt {
  protocol: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** The system prompt and all messages as one string, to look for text in. */
  text: string;
  /** Counts the server's requests from 0. */
  index: number;
  /** `performance.now()` on arrival. */
  at: number;
  reply?: Reply;
  /** Absent until answered, and for a request that failed. */
  billed?: Usage;
}

/** Either one JSON body, or server-sent events. */
export type Answer = { json: unknown } | { events: { event?: string; data: unknown }[] };

export interface Protocol {
  name: string;
  matches(path: string): boolean;
  /** The answer to a request that asks the model nothing, such as a token count. It is not recorded. */
  aside?(path: string, body: any): unknown;
  read(body: any, path: string): Prompt;
  answer(request: ModelRequest, reply: Reply, usage: Usage): Answer;
  error(status: number): unknown;
}

/** All text in a message's content, whichever way a protocol nests it. */
export function textOf(content: any): string {
  if (content === null || content === undefined) return '';
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOf).join('\n');
  return (content.text ?? content.content) === undefined
    ? JSON.stringify(content)
    : textOf(content.text ?? content.content);
}

/** A stand-in for a tokenizer: four characters of JSON a token. */
export function roughTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value ?? '').length / 4);
}
