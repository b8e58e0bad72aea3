import type { Usage } from '@economizer/contracts/trace';
import { count, type Fields, fields } from '../fields';

/** From counts in which the prompt includes what was read from the cache and written to it. */
export function inclusiveUsage(prompt: unknown, read: unknown, written: unknown, output: unknown): Usage {
  const [cacheRead, cacheWrite] = [count(read), count(written)];
  const input = count(count(prompt) - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, cacheWrite1h: 0, output: count(output) };
}

/** From counts that are disjoint already. */
export function disjointUsage(input: unknown, read: unknown, written: unknown, output: unknown): Usage {
  return {
    input: count(input),
    cacheRead: count(read),
    cacheWrite: count(written),
    cacheWrite1h: 0,
    output: count(output),
  };
}

/** Moves the writes that Anthropic's `cache_creation` says were for an hour into their own class. */
export function withLifetimes(usage: Usage, cacheCreation: unknown): Usage {
  const hour = Math.min(usage.cacheWrite, count(fields(cacheCreation).ephemeral_1h_input_tokens));
  return hour === 0 ? usage : { ...usage, cacheWrite: usage.cacheWrite - hour, cacheWrite1h: hour };
}

export function anthropicUsage(usage: Fields): Usage {
  return withLifetimes(
    disjointUsage(
      usage.input_tokens,
      usage.cache_read_input_tokens,
      usage.cache_creation_input_tokens,
      usage.output_tokens,
    ),
    usage.cache_creation,
  );
}

/** Chat Completions or Responses, also as LiteLLM and OpenRouter extend them. */
export function openAiUsage(usage: Fields): Usage {
  const details = fields(usage.prompt_tokens_details ?? usage.input_tokens_details);
  return inclusiveUsage(
    usage.prompt_tokens ?? usage.input_tokens,
    details.cached_tokens ?? usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens ?? details.cache_write_tokens,
    usage.completion_tokens ?? usage.output_tokens,
  );
}

/** What is left of a total without these parts of it. */
export function less(total: Usage, parts: readonly Usage[]): Usage {
  const rest = { ...total };
  for (const part of parts)
    for (const kind of Object.keys(rest) as (keyof Usage)[]) rest[kind] = count(rest[kind] - part[kind]);
  return rest;
}

/** One of `parts` whole shares that add up to `total`, for agents that record only totals. */
export function shareOf(total: number, parts: number, index: number): number {
  return Math.floor(total / parts) + (index < total % parts ? 1 : 0);
}

/** In tool definitions as JSON, as measured on real ones with o200k. */
export const charsPerToken = 4.4;

export function tokensOfDefinition(definition: Fields): number {
  return count(JSON.stringify(definition).length / charsPerToken);
}
