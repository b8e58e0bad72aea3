import { Provider } from './provider';

const minute = 60_000;
/** With its role, a block of so many tokens. */
const text = (tokens: number, word = ' the') => word.repeat(tokens - 3);

describe("Anthropic's cache", () => {
  const request = (history: string[], { ttl = '5m', tools = [] as object[], accounting = '1' } = {}) => {
    const cache_control = { type: 'ephemeral', ttl };
    const system = [{ text: `x-anthropic-billing-header: ${accounting}` }, { text: text(2_000), cache_control }];
    const messages = history.map((content, at) => ({
      role: 'user',
      content: at === history.length - 1 ? [{ text: content, cache_control }] : content,
    }));
    return { protocol: 'anthropic', body: { model: 'm', tools, system, messages } };
  };
  const [first, second, other] = [text(100), text(50), text(100, ' name')];
  const after = (ms: number, next: ReturnType<typeof request>, ttl = '5m') => {
    const provider = new Provider();
    provider.bill(request([first], { ttl }), 0);
    return provider.bill(next, ms);
  };
  const billed = (cacheRead: number, cacheWrite: number, cacheWrite1h = 0) => ({
    input: 0,
    cacheRead,
    cacheWrite,
    cacheWrite1h,
  });

  it('reads a history for as long as was paid for', () => {
    const hourly = request([first, second], { ttl: '1h' });
    expect(after(5 * minute, request([first, second]))).toEqual(billed(2_100, 50));
    expect(after(6 * minute, request([first, second]))).toEqual(billed(0, 2_150));
    expect(after(60 * minute, hourly, '1h')).toEqual(billed(2_100, 0, 50));
    expect(after(61 * minute, hourly, '1h')).toEqual(billed(0, 0, 2_150));
  });

  it('shares a prefix between conversations, unless their loaded tools differ', () => {
    expect(after(0, request([other], { accounting: '2' }))).toEqual(billed(2_000, 100));
    expect(after(0, request([other], { tools: [{ name: 'a', defer_loading: true }] }))).toEqual(billed(2_000, 100));
    expect(after(0, request([other], { tools: [{ name: 'a' }] })).cacheRead).toBe(0);
  });

  it('renews the shared prefix with each request', () => {
    const provider = new Provider();
    for (const at of [0, 4, 8]) provider.bill(request([first]), at * minute);
    expect(provider.bill(request([other]), 12 * minute)).toEqual(billed(2_000, 100));
  });

  it('looks 20 blocks back from a breakpoint', () => {
    const reads = [19, 20].map((blocks) => after(0, request([first, ...Array(blocks).fill(second)])).cacheRead);
    expect(reads).toEqual([2_100, 2_000]);
  });
});

it("reads OpenAI's cache in steps of 128 tokens, from 1,024 on, for 30 idle minutes and under one key", () => {
  const after = (ms: number, tokens: number, nextKey = 'a') => {
    const provider = new Provider();
    const request = (last: string, prompt_cache_key = 'a') => {
      const input = [text(tokens), last].map((content) => ({ role: 'user', content }));
      return { protocol: 'openai-responses', body: { model: 'm', input, prompt_cache_key } };
    };
    provider.bill(request(text(100)), 0);
    const { cacheWrite, cacheRead } = provider.bill(request(text(100, ' name'), nextKey), ms);
    return [cacheWrite, cacheRead];
  };
  expect(after(30 * minute, 2_000)).toEqual([180, 1_920]);
  expect(after(31 * minute, 2_000)).toEqual([2_100, 0]);
  expect(after(0, 2_000, 'b')).toEqual([2_100, 0]);
  expect(after(0, 1_000)).toEqual([1_100, 0]);
});
