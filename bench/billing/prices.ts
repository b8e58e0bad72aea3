import type { Usage } from '@economizer/contracts/trace';
import type { ModelRequest } from '../../test/harness/model/protocol';

// The makers' prices of January 2027 for the agents' default models, in dollars per million tokens. They are written
// down apart from the ledger's price list, which the bill is to check.
const rates: Record<string, Usage | undefined> = {
  'claude-opus-5-6': { input: 4, cacheRead: 0.2, cacheWrite: 5, cacheWrite1h: 8, output: 20 },
  'gpt-6.3-astra': { input: 8, cacheRead: 0.4, cacheWrite: 10, cacheWrite1h: 10, output: 40 },
};

/** Above this, OpenAI charges double for the whole prompt and half as much again for the output. */
const longPrompt = 272_000;

export const isFlex = ({ body }: Pick<ModelRequest, 'body'>): boolean =>
  (body as { service_tier?: string }).service_tier === 'flex';

export function dollarsFor(
  request: Pick<ModelRequest, 'model' | 'protocol' | 'body'>,
  { output, ...prompt }: Usage,
): number {
  const rate = rates[request.model];
  if (!rate) throw new Error(`The benchmark has no price for ${request.model}. Has the agent's default changed?`);
  const parts = Object.entries(prompt) as [keyof Usage, number][];
  const isLong = request.protocol !== 'anthropic' && parts.reduce((sum, [, tokens]) => sum + tokens, 0) > longPrompt;
  const forPrompt = parts.reduce((sum, [tokenClass, tokens]) => sum + tokens * rate[tokenClass], 0);
  const standard = forPrompt * (isLong ? 2 : 1) + output * rate.output * (isLong ? 1.5 : 1);
  return (standard * (isFlex(request) ? 0.5 : 1)) / 1e6;
}
