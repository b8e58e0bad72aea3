import { ledgerSettingsSchema } from '@economizer/contracts/ledger';
import { june, model, task } from '../../../test/ledger/tasks';
import { costOf, costOfAll, pricingOf } from './prices';
import { noUsage } from './usage';

const using = (usage: object, name = model) => ({ model: name, usage: { ...noUsage(), ...usage } });
const own = (...prices: object[]) => ledgerSettingsSchema.parse({ prices }).prices;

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
    const on = (day: string) => costOf(request, { at: Date.parse(day), own: prices });
    expect(['2026-06-09', '2026-06-10', '2026-07-01'].map(on)).toEqual([0.5, 0.4, 0.25]);
  });

  it('prices a model that the list lacks, which a discount cannot', () => {
    const unknown = using({ input: 1e6, cacheRead: 1e6, output: 1e6 }, 'in-house-7b');
    const base = { model: 'in-house-*', from: '2026-01-01' };
    expect(costOf(unknown, { own: own({ ...base, perMillion: { input: 1, output: 3 } }) })).toBe(5);
    expect(costOf(unknown, { own: own({ ...base, discount: 0.5 }) })).toBeNull();
  });

  it('does not let a newer discount hide the price of a model that the list lacks', () => {
    const prices = own(
      { model: 'claude-next', from: '1970-01-01', perMillion: { input: 4, output: 20 } },
      { model: 'claude-*', from: '2026-01-01', discount: 0.15 },
    );
    expect(costOf(using({ input: 1e6 }, 'claude-next'), { at: june, own: prices })).toBe(4);
  });

  it("prices a long prompt by its own tier, and takes a discount off the list's", () => {
    const base = { model: 'gpt-5.5', from: '2026-01-01' };
    const tiered = own({ ...base, perMillion: { input: 4, output: 20 }, longContext: { input: 7, output: 30 } });
    const cost = (input: number, prices = tiered) => costOf(using({ input }, 'gpt-5.5'), { at: june, own: prices });
    expect([cost(272_000), cost(300_000)]).toEqual([1.088, 2.1]);
    expect(cost(300_000, own({ ...base, discount: 0.2 }))).toBeCloseTo(2.4, 9);
  });

  it('keeps use under a subscription at list price', () => {
    const settings = { prices: own({ model: '*', from: '2026-01-01', discount: 0.5 }) };
    const cost = (billing: string) => costOf(request, pricingOf(task([], { billing, startedAt: june }), settings));
    expect([cost('metered'), cost('subscription')]).toEqual([0.25, 0.5]);
  });
});
