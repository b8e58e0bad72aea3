import { z } from 'zod';
import { readVariables, type Variables } from '@economizer/platform/service/variables';

export const modelEnvSchema = z.object({
  ECONOMIZER_MODEL: z
    .string()
    .optional()
    .describe("The id of the model that proposes skills and judges. Without it, each lever's rules work alone."),
  ECONOMIZER_MODEL_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address, such as http://localhost:11434/v1' })
    .optional()
    .describe("The base URL of its API, with any `/v1`. Without it, Anthropic's."),
  ECONOMIZER_MODEL_API: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['anthropic', 'openai'], 'must be `anthropic` or `openai`'))
    .optional()
    .describe('`anthropic` or `openai` (chat completions). By default `openai` where a URL is set.'),
  ECONOMIZER_MODEL_KEY: z.string().optional().describe('Its API key. No other variable is ever read for one.'),
  ECONOMIZER_MODEL_DAILY_USD: z.coerce
    .number('must be a number of dollars, such as 5')
    .min(0)
    .default(5)
    .describe('The most that all replicas together spend on the model in a UTC day.'),
  ECONOMIZER_MODEL_PER_MINUTE: z.coerce
    .number('must be a whole number, such as 60')
    .int()
    .min(1)
    .default(60)
    .describe("The most jobs that each purpose's queue starts in a minute, across replicas."),
});

export interface ModelConfig {
  model: string;
  api: 'anthropic' | 'openai';
  url: string;
  key?: string;
  dailyUsd: number;
  perMinute: number;
}

/** Undefined where no model is named. Throws, naming the variable to mend, where one is named but cannot be called. */
export function modelConfigOf(env: Variables): ModelConfig | undefined {
  const values = readVariables(modelEnvSchema, env);
  const { ECONOMIZER_MODEL: model, ECONOMIZER_MODEL_URL: url, ECONOMIZER_MODEL_KEY: key } = values;
  if (!model) return undefined;
  const api = values.ECONOMIZER_MODEL_API ?? (url ? 'openai' : 'anthropic');
  if (!url && api === 'openai') throw new Error("Set ECONOMIZER_MODEL_URL to the base URL of the model's API.");
  if (!url && !key) {
    throw new Error("Set ECONOMIZER_MODEL_KEY for Anthropic's API, or ECONOMIZER_MODEL_URL for another endpoint.");
  }
  return {
    model,
    api,
    url: url ?? 'https://api.anthropic.com/v1',
    key,
    dailyUsd: values.ECONOMIZER_MODEL_DAILY_USD,
    perMinute: values.ECONOMIZER_MODEL_PER_MINUTE,
  };
}
