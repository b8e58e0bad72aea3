// For a plugin inside an agent that calls its model with `fetch`. It is bundled into that plugin.
import { type Fields, fields } from '@economizer/traces/fields';
import { interceptRequests } from './plugin-fetch';

/** Sends a message to the lever's live part. */
type Ask = (event: string, message: object) => Promise<object>;

/** How a provider's API is asked for a tier, and tells of it. */
export interface TierApi {
  field: string;
  /** Undefined for a request that is no call of a model. */
  modelOf(url: string, body: Fields): unknown;
  isFlex(answer: string): boolean;
  promptTokens: RegExp;
}

export const openAiApi: TierApi = {
  field: 'service_tier',
  modelOf: (url, { model }) => (url.endsWith('/v1/responses') ? model : undefined),
  isFlex: (answer) => answer.match(/(?<="service_tier":\s*")\w+/g)?.at(-1) === 'flex',
  promptTokens: /(?<="input_tokens":\s*)\d+/g,
};

/** Google refuses what it cannot serve on flex, and never moves it to another tier. */
export const geminiApi: TierApi = {
  field: 'serviceTier',
  modelOf: (url) => /\/v1beta\/models\/([\w.-]+):(streamG|g)enerateContent/.exec(url)?.[1],
  isFlex: () => true,
  promptTokens: /(?<="promptTokenCount":\s*)\d+/g,
};

const failedInStream = /^data: ?\{\s*("type":\s*"(error|response\.failed)"|"error":)/m;

/**
 * From now on the process's model requests go to the flex tier for as long as the host says so. One that fails or passes
 * the deadline is sent again as the agent made it, so the agent never sees the refusal. An answer is passed on whole.
 */
export function useFlex(api: TierApi, ask: Ask): void {
  interceptRequests(async ({ url, body, send }) => {
    const model = api.field in body ? undefined : api.modelOf(url, body);
    const { deadlineMs } = fields(model && (await ask('flex.request', { model })));
    if (typeof deadlineMs !== 'number') return undefined;
    // A signal from `AbortSignal.timeout` can be collected as garbage once it is combined with another.
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), deadlineMs);
    const response = await send({ ...body, [api.field]: 'flex' }, late.signal).catch(() => undefined);
    const answer = await response?.text().catch(() => undefined);
    clearTimeout(timer);
    if (!response?.ok || answer === undefined || failedInStream.test(answer)) {
      const isLacking = response?.status === 400 && /service.?tier|\bflex\b/i.test(answer ?? '');
      await ask('flex.refused', { model, isLacking });
      return undefined;
    }
    const tokens = Math.max(0, ...(answer.match(api.promptTokens) ?? []).map(Number));
    if (api.isFlex(answer)) await ask('flex.served', { tokens });
    return new Response(answer, response);
  });
}

let isInUse = false;

/** For an agent that has many providers. Only OpenAI's own is asked, and a ChatGPT login has another address. */
export async function useOpenAiFlex(ask: Ask, id: string, levers: string[] = [], provider?: string): Promise<void> {
  if (isInUse || !levers.includes('flex')) return;
  if (provider !== 'openai') {
    await ask('flex.skipped', { id });
    return;
  }
  isInUse = true;
  useFlex(openAiApi, (event, message) => ask(event, { id, ...message }));
}
