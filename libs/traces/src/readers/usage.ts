import type { Usage } from '@economizer/contracts/trace';
import { tokenClasses } from '@economizer/pricing/usage';
import { count, type Fields, fields } from '../fields';

/** From counts that do not overlap. `forAnHour` is the part of `written` that the cache keeps for an hour. */
export function disjointUsage(
  input: unknown,
  read: unknown,
  written: unknown,
  output: unknown,
  forAnHour?: unknown,
): Usage {
  const cacheWrite1h = Math.min(count(written), count(forAnHour));
  const cacheWrite = count(written) - cacheWrite1h;
  return { input: count(input), cacheRead: count(read), cacheWrite, cacheWrite1h, output: count(output) };
}

/** From counts in which the prompt includes what was read from the cache and written to it. */
export function inclusiveUsage(
  prompt: unknown,
  read: unknown,
  written: unknown,
  output: unknown,
  forAnHour?: unknown,
): Usage {
  return disjointUsage(count(prompt) - count(read) - count(written), read, written, output, forAnHour);
}

export function anthropicUsage(usage: Fields): Usage {
  const { input_tokens: input, cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const forAnHour = fields(usage.cache_creation).ephemeral_1h_input_tokens;
  return disjointUsage(input, read, written, usage.output_tokens, forAnHour);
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
export function usageWithout(total: Usage, parts: readonly Usage[]): Usage {
  const rest = { ...total };
  for (const part of parts) for (const kind of tokenClasses) rest[kind] = count(rest[kind] - part[kind]);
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
