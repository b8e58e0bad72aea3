import { type ModelInfo, type ModelPrice, type Provider, TieredPrices } from '@pydantic/genai-prices';

// The vendors' prices of January 2027, in dollars per million tokens, for the models that the tested agents use by
// default and the price library lacks. The library's price wins as soon as it has one.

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
function astra(factor: number): ModelPrice {
  const tiered = (base: number, rise: number): TieredPrices =>
    new TieredPrices({ base: base * factor, tiers: [{ start: 272_000, price: base * factor * rise }] });
  return {
    input_mtok: tiered(8, 2),
    cache_read_mtok: tiered(0.4, 2),
    cache_write_mtok: tiered(10, 2),
    output_mtok: tiered(40, 1.5),
  };
}

export const shipped: Provider = {
  id: 'shipped',
  name: 'Economizer',
  api_pattern: '',
  models: [
    claude('claude-fable-5-2', 8, 0.2, 40),
    claude('claude-opus-5-6', 4, 0.2, 20),
    claude('claude-sonnet-5-6', 2, 0.1, 10),
    { id: 'gpt-6.3-astra', match: { regex: '^gpt-6[-.]3-astra(-\\d{4}-\\d\\d-\\d\\d)?$' }, prices: astra(1) },
  ],
};
