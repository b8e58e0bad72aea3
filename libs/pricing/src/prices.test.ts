import { ledgerSettingsSchema } from '@economizer/contracts/ledger';
import { june, model, task } from '../../../test/ledger/tasks';
import { currentPrices } from './finder';
import { modelName } from './names';
import { costOf, costOfAll, pricingOf } from './prices';
import { noUsage } from './usage';

const using = (usage: object, name = model) => ({ model: name, usage: { ...noUsage(), ...usage } });
const own = (...prices: object[]) => currentPrices(ledgerSettingsSchema.parse({ prices }).prices);

describe('list prices', () => {
  it.each([
    ['input', 0.5],
    ['cacheRead', 0.05],
    ['cacheWrite', 0.625],
    ['cacheWrite1h', 1],
    ['output', 2.5],
  ])('prices 100,000 tokens of %s', (tokenClass, usd) => {
    expect(costOf(using({ [tokenClass]: 100_000 }))).toBeCloseTo(usd, 9);
  });

  it('prices all of a request in the long-context tier once its whole prompt, cached or not, passes the threshold', () => {
    const gemini = (cacheRead: number) =>
      costOf(using({ input: 100_000, cacheRead, output: 1_000 }, 'gemini-3-pro-preview'));
    expect(gemini(100_000)).toBeCloseTo(0.2 + 0.02 + 0.012, 9);
    expect(gemini(100_001)).toBeCloseTo(0.4 + 0.0400004 + 0.018, 9);
  });

  it.each([
    ['claude-opus-5-6', 0.4 + 0.02 + 0.2],
    ['claude-sonnet-5.6', 0.2 + 0.01 + 0.1],
    ['gpt-6.3-astra', 0.8 + 0.04 + 0.4],
  ])('prices %s, a default model that the library lacks', (name, usd) => {
    expect(costOf(using({ input: 100_000, cacheRead: 100_000, output: 10_000 }, name))).toBeCloseTo(usd, 9);
  });

  it('keeps a merged turn of many short requests out of the long-context tier', () => {
    expect(costOf({ ...using({ input: 1_000_000 }, 'gemini-3-pro-preview'), requests: 10 })).toBeCloseTo(2, 9);
  });

  it.each(['Claude-Opus-4-8', 'anthropic/claude-opus-4-8', 'some-gateway/claude-opus-4-8'])('knows %s', (name) => {
    expect(costOf(using({ input: 100_000 }, name))).toBeCloseTo(0.5, 9);
  });

  it.each(['in-house-7b', '__proto__', 'constructor', '/', 'a/b/'])(
    'leaves %s unpriced, and a task that used it',
    (name) => {
      expect(costOf(using({ input: 1 }, name))).toBeNull();
      expect(costOfAll([using({ input: 1 }), using({ input: 1 }, name)])).toBeNull();
    },
  );

  it('does not call a placeholder that used nothing unpriced', () => {
    expect(costOf(using({}, '<synthetic>'))).toBe(0);
  });
});

describe("the organisation's prices", () => {
  const request = using({ input: 100_000 });

  it('applies the newest that is in force on the day', () => {
    const prices = own(
      { model: 'CLAUDE-*', from: '2026-07-01', discount: 0.5 },
      { model: '*', from: '2026-06-10', discount: 0.2 },
    );
    const on = (day: string) => costOf(request, { at: Date.parse(day), priceOf: prices });
    expect(['2026-06-09', '2026-06-10', '2026-07-01'].map(on)).toEqual([0.5, 0.4, 0.25]);
  });

  it('prices a model that the list lacks, which a discount cannot', () => {
    const unknown = using({ input: 1e6, cacheRead: 1e6, output: 1e6 }, 'in-house-7b');
    const base = { model: 'in-house-*', from: '2026-01-01' };
    expect(costOf(unknown, { priceOf: own({ ...base, perMillion: { input: 1, cacheRead: 1, output: 3 } }) })).toBe(5);
    expect(costOf(unknown, { priceOf: own({ ...base, discount: 0.5 }) })).toBeNull();
  });

  it('does not let a newer discount hide the price of a model that the list lacks', () => {
    const prices = own(
      { model: 'claude-next', from: '1970-01-01', perMillion: { input: 4, output: 20 } },
      { model: 'claude-*', from: '2026-01-01', discount: 0.15 },
    );
    expect(costOf(using({ input: 1e6 }, 'claude-next'), { at: june, priceOf: prices })).toBe(4);
  });

  it("prices a long prompt by its own tier, and takes a discount off the list's", () => {
    const base = { model: 'gpt-5.5', from: '2026-01-01' };
    const tiered = own({ ...base, perMillion: { input: 4, output: 20 }, longContext: { input: 7, output: 30 } });
    const cost = (input: number, prices = tiered) => costOf(using({ input }, 'gpt-5.5'), { at: june, priceOf: prices });
    expect([cost(272_000), cost(300_000)]).toEqual([1.088, 2.1]);
    expect(cost(300_000, own({ ...base, discount: 0.2 }))).toBeCloseTo(2.4, 9);
  });

  it('keeps use under a subscription at list price', () => {
    const prices = own({ model: '*', from: '2026-01-01', discount: 0.5 });
    const cost = (billing: string) => costOf(request, pricingOf(task([], { billing, startedAt: june }), prices));
    expect([cost('metered'), cost('subscription')]).toEqual([0.25, 0.5]);
  });
});

describe('how a request was served', () => {
  const usage = { input: 100_000 };

  it.each([
    ['claude-opus-4-8', { speed: 'fast' }, 1],
    ['claude-opus-4-8', { region: 'us' }, 0.55],
    ['claude-opus-5-6', { speed: 'fast', region: 'us' }, 0.88],
    ['gpt-5.5', { tier: 'priority' }, 1.25],
    ['gpt-5.5', { tier: 'flex' }, 0.25],
    ['gpt-6.3-astra', { tier: 'priority' }, 1.6],
    ['gpt-5.5', { tier: 'constructor' }, null],
    ['gemini-3-pro-preview', { speed: 'fast' }, null],
    ['claude-opus-4-8', { provider: 'a-gateway' }, 0.5],
    ['us.anthropic.claude-opus-4-8-v1:0', { provider: 'bedrock', region: 'us' }, 0.55],
    ['eu.anthropic.claude-opus-5-6-v1:0', {}, 0.44],
    ['global.anthropic.claude-opus-5-6', {}, 0.4],
    ['deepseek/deepseek-r1:free', {}, 0],
    ['kimi-k2.5-free', { provider: 'opencode' }, 0],
    ['kimi-k2.5-turbo', {}, null],
    ['kimi-k2-turbo-preview', {}, 0.115],
    ['DeepSeek-R1-GGUF', {}, null],
    ['deepseek-r1-distill-qwen-7b', {}, null],
    ['gpt-oss-20b', { provider: 'oss' }, null],
    ['ollama/deepseek-r1:8b', {}, null],
    ['deepseek-r1:8b', {}, null],
    ['deepseek-r1', { provider: 'lmstudio' }, null],
    ['claude-opus-4.6-fast', {}, 3],
    ['claude-opus-4.8-fast', { provider: 'github-copilot', speed: 'fast' }, 1],
    ['grok-code-fast-1', {}, 0.02],
  ])('prices %s with %j at %s', (name, service, usd) => {
    expect(costOf({ ...using(usage, name), ...service })).toEqual(usd === null ? null : expect.closeTo(usd, 9));
  });

  it("takes an own price for the standard rate, unless it is the variant's", () => {
    const rates = (input: number) => ({ from: '2026-01-01', perMillion: { input, output: 0 } });
    const priceOf = own({ model: '*', ...rates(1) }, { model: 'mine', variant: 'Turbo', ...rates(7) });
    const cost = (name: string, tier?: string) => costOf({ ...using({ input: 1e6 }, name), tier }, { priceOf });
    expect([cost('gpt-5.5', 'flex'), cost('mine'), cost('mine', 'turbo'), cost('mine', 'flex')]).toEqual([
      0.5,
      1,
      7,
      null,
    ]);
  });
});

describe("a model's spellings", () => {
  it.each([
    'claude-sonnet-4-5-20250929',
    'Claude-Sonnet-4.5',
    'claude-sonnet-4-5[1m]',
    'anthropic/claude-4.5-sonnet',
    'anthropic--claude-4.5-sonnet',
    'databricks-claude-sonnet-4-5',
    'claude-sonnet-4-5-latest',
    'vertex_ai/claude-sonnet-4-5@20250929',
    'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
    'arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0',
  ])('gives %s one name, and its discount', (name) => {
    const request = using({ input: 100_000 }, name);
    const priceOf = own({ model: 'claude-sonnet-4.5', from: '2026-01-01', discount: 0.5 });
    expect(modelName(name)).toBe('claude-sonnet-4-5');
    expect(costOf(request, { priceOf })! / costOf(request)!).toBeCloseTo(0.5, 9);
  });

  it('keeps variants and other models apart', () => {
    const names = ['gpt-5-codex', 'deepseek-r1:free', 'claude-opus-4-6-fast', 'deepseek-v3'];
    expect(names.map(modelName)).toEqual(names);
  });
});
