import type { ModelPrompt } from '@economizer/contracts/models';
import type { Usage } from '@economizer/contracts/trace';
import { parseJson } from '@economizer/format/json';
import { modelName } from '@economizer/pricing/names';
import { addUsage, noUsage } from '@economizer/pricing/usage';
import type { LanguageModel, LanguageModelUsage } from 'ai';
import { z } from 'zod';
import type { ModelConfig } from './config';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export interface Chat {
  instructions: string;
  messages: Message[];
  maxOutputTokens: number;
}

export interface ModelFailure {
  /** Only `busy` and `timeout` are worth a retry. */
  kind: 'absent' | 'capped' | 'busy' | 'timeout' | 'refused' | 'malformed' | 'truncated';
  message: string;
}

/** A model call never throws. `usage` is what the provider reported, for every attempt. */
export type Asked<Answer> = {
  model: string;
  usage: Usage;
  /** The answer was cut off at its length limit. */
  truncated?: boolean;
} & ({ answer: Answer; failure?: undefined } | { answer?: undefined; failure: ModelFailure });

/** The model itself, with no cap, queue or record: for a command that runs on the user's machine. */
export class ModelClient {
  constructor(readonly config: ModelConfig) {}

  /** `retries` are for 429s and server errors; they honour `retry-after`. */
  async complete(chat: Chat, signal: AbortSignal, retries = 2): Promise<Asked<string>> {
    const { model } = this.config;
    const { generateText, APICallError, RetryError } = await import('ai');
    // The SDK would print its warnings to standard output, which carries reports and JSON logs.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    try {
      const { text, usage, finishReason } = await generateText({
        model: await this.languageModel(),
        system: chat.instructions,
        messages: chat.messages,
        ...(isOpenAi(this.config)
          ? { providerOptions: { openai: { maxCompletionTokens: chat.maxOutputTokens } } }
          : { maxOutputTokens: chat.maxOutputTokens }),
        maxRetries: retries,
        abortSignal: signal,
      });
      return { model, usage: usageOf(usage), answer: text, ...(finishReason === 'length' && { truncated: true }) };
    } catch (thrown) {
      const failed = (failure: ModelFailure): Asked<string> => ({ model, usage: noUsage(), failure });
      if (signal.aborted) return failed({ kind: 'timeout', message: 'The model did not answer in time.' });
      const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
      const { statusCode, isRetryable } = APICallError.isInstance(error) ? error : unclassified;
      return failed({ kind: isRetryable || statusCode === 200 ? 'busy' : 'refused', message: explain(statusCode) });
    }
  }

  ask<Input, Answer>(prompt: ModelPrompt<Input, Answer>, input: Input, deadlineMs: number): Promise<Asked<Answer>> {
    const signal = AbortSignal.timeout(deadlineMs);
    return askChecked((chat) => this.complete(chat, signal), prompt, input);
  }

  private async languageModel(): Promise<LanguageModel> {
    const { api, model, url: baseURL, key: apiKey = '' } = this.config;
    if (api === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic({ baseURL, apiKey })(model);
    if (isOpenAi(this.config)) return (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey }).chat(model);
    return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ name: api, baseURL, apiKey })(model);
  }
}

/**
 * OpenAI's own models refuse `max_tokens`, also behind a gateway, and at Azure under any name. Some other servers of
 * the same API know nothing else.
 */
function isOpenAi({ api, model, url }: ModelConfig): boolean {
  const isItsHost = /(^|\.)(openai|azure)\.com$/.test(new URL(url).hostname);
  return api === 'openai' && (isItsHost || /^(gpt-\d|o\d)/.test(modelName(model)));
}

const unclassified = { statusCode: undefined, isRetryable: true };

/** The provider's own words are left out: they can quote the key or the prompt, and a failure is stored. */
function explain(status: number | undefined): string {
  if (status === undefined) return 'The model could not be reached. Check ECONOMIZER_MODEL_URL.';
  if (status === 200) return "The answer was not in the API's format. Check ECONOMIZER_MODEL_API.";
  const answered = `The model's API answered ${status}.`;
  if (status === 401 || status === 403) return `${answered} Check ECONOMIZER_MODEL_KEY.`;
  if (status === 429) return `${answered} Lower ECONOMIZER_MODEL_PER_MINUTE, or raise the provider's limit.`;
  return status < 500 ? `${answered} Check ECONOMIZER_MODEL and ECONOMIZER_MODEL_URL.` : answered;
}

function usageOf({ inputTokens = 0, inputTokenDetails, outputTokens = 0 }: LanguageModelUsage): Usage {
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  const input = Math.max(0, inputTokens - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, cacheWrite1h: 0, output: outputTokens };
}

/** Asks for JSON that fits the prompt's schema. A model that misses is told why, and has one more try. */
export async function askChecked<Input, Answer>(
  complete: (chat: Chat) => Promise<Asked<string>>,
  prompt: ModelPrompt<Input, Answer>,
  input: Input,
): Promise<Asked<Answer>> {
  const schema = JSON.stringify(z.toJSONSchema(prompt.answer, { io: 'input' }));
  const instructions = `${prompt.instructions}\n\nReply with one JSON object and nothing else. Its JSON Schema:\n${schema}`;
  const messages: Message[] = [{ role: 'user', content: prompt.render(input) }];
  const usage = noUsage();
  for (let lastTry = false; ; lastTry = true) {
    const reply = await complete({ instructions, messages, maxOutputTokens: prompt.maxOutputTokens });
    const billed = { model: reply.model, usage: addUsage(usage, reply.usage) };
    if (reply.failure) return { ...billed, failure: reply.failure };
    const parsed = prompt.answer.safeParse(jsonIn(reply.answer));
    if (parsed.success) return { ...billed, answer: parsed.data };
    // Asking again would meet the same limit.
    if (reply.truncated) {
      const message = `The answer was cut off at its limit of ${prompt.maxOutputTokens} tokens. Choose a model that reasons less.`;
      return { ...billed, failure: { kind: 'truncated', message } };
    }
    if (lastTry) return { ...billed, failure: { kind: 'malformed', message: 'The answer did not fit its schema.' } };
    messages.push(
      { role: 'assistant', content: reply.answer.trim() || '(nothing)' },
      {
        role: 'user',
        content: `That is no JSON object of the schema:\n${z.prettifyError(parsed.error)}\nReply again.`,
      },
    );
  }
}

/** Models wrap JSON in code fences and prose, and open ones put their reasoning first. */
function jsonIn(reply: string): unknown {
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, '');
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}
