import type { ListPrice } from '@economizer/contracts/prices';
import { type ModelInfo, type Provider, TieredPrices } from '@pydantic/genai-prices';

// The vendors' prices of January 2027, in dollars per million tokens, for the models that the tested agents use by
// default and the price library lacks. The library's price wins as soon as it has one.

/** When these prices and the library's were last brought up to date. Move it with either. */
export const shippedAt = Date.UTC(2027, 0, 1);

/** What a model's maker charges for tiers, speed and regions, where the library does not say. */
export function makersRules(name: string): Omit<ListPrice, 'periods'> {
  if (name.startsWith('claude-')) {
    // Anthropic's priority tier is capacity bought ahead, and has no price of its own for a token.
    const fast = /^claude-opus-4-[67]/.test(name) ? 6 : 2;
    return { variants: { batch: 0.5, priority: 1, fast }, regional: 1.1 };
  }
  if (/^(gpt-\d|o\d)/.test(name)) return { variants: { batch: 0.5, flex: 0.5, priority: 2, fast: 2 }, regional: 1.1 };
  return { variants: name.startsWith('gemini-') ? { batch: 0.5, flex: 0.5 } : {}, regional: 1 };
}

function claude(id: string, input: number, cacheRead: number, output: number): ModelInfo {
  return {
    id,
    match: { regex: `^${id.replace(/-(\d)$/, '[-.]$1')}(?!\\d)` },
    prices: {
      input_mtok: input,
      cache_read_mtok: cacheRead,
      cache_write_mtok: input * 1.25,
      cache_write_1h_mtok: input * 2,
      output_mtok: output,
    },
  };
}

/** Above 272,000 tokens of prompt, the whole request costs twice as much for input and 1.5 times for output. */
const tiered = (base: number, rise: number): TieredPrices =>
  new TieredPrices({ base, tiers: [{ start: 272_000, price: base * rise }] });

export const shipped: Provider = {
  id: 'shipped',
  name: 'Economizer',
  api_pattern: '',
  models: [
    claude('claude-fable-5-2', 8, 0.2, 40),
    claude('claude-opus-5-6', 4, 0.2, 20),
    claude('claude-sonnet-5-6', 2, 0.1, 10),
    {
      id: 'gpt-6.3-astra',
      match: { regex: '^gpt-6[-.]3-astra(-\\d{4}-\\d\\d-\\d\\d)?$' },
      prices: {
        input_mtok: tiered(8, 2),
        cache_read_mtok: tiered(0.4, 2),
        cache_write_mtok: tiered(10, 2),
        output_mtok: tiered(40, 1.5),
      },
    },
  ],
};
