import { type ReactNode, useState } from 'react';
import { type OwnPrice, ownPriceSchema, type OwnRates } from '@economizer/contracts/prices';
import { describeFaults } from '@economizer/format/faults';

export const rateNames: Record<keyof OwnRates, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write, 5 min',
  cacheWrite1h: 'Cache write, 1 h',
};

/** The day from which a price holds for every task, past ones too. */
export const always = '1970-01-01';

type Tier = 'perMillion' | 'longContext';

function Rates({ tier, legend, rates }: { tier: Tier; legend: string; rates?: OwnRates }): ReactNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className="fields">
        {Object.entries(rateNames).map(([rate, label]) => (
          <label key={rate} className="field">
            {label}
            <input
              name={`${tier}.${rate}`}
              type="number"
              min={0}
              step="any"
              required={tier === 'perMillion' && (rate === 'input' || rate === 'output')}
              defaultValue={rates?.[rate as keyof OwnRates]}
            />
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Without the noise of binary fractions, which would turn 7% into 7.000000000000001. */
const rounded = (value: number): number => Number(value.toPrecision(12));

export function PriceFields({ price }: { price?: OwnPrice }): ReactNode {
  const [isDiscount, setIsDiscount] = useState(price?.discount !== undefined);
  return (
    <>
      <label className="field">
        Model; * stands for any characters
        <input name="model" required defaultValue={price?.model} />
      </label>
      <div className="fields">
        <label className="field">
          Tier or speed, if only one
          <input name="variant" placeholder="flex" defaultValue={price?.variant} />
        </label>
        <label className="field">
          First day, if not always
          <input name="from" type="date" defaultValue={price?.from === always ? undefined : price?.from} />
        </label>
      </div>
      <label className="field">
        Kind of price
        <select
          value={isDiscount ? 'discount' : 'rates'}
          onChange={({ target }) => setIsDiscount(target.value === 'discount')}
        >
          <option value="rates">Rates of its own</option>
          <option value="discount">A discount on the list price</option>
        </select>
      </label>
      {isDiscount ? (
        <label className="field">
          Percent off
          <input
            name="percent"
            type="number"
            min={0}
            max={100}
            step="any"
            required
            defaultValue={price?.discount && rounded(price.discount * 100)}
          />
        </label>
      ) : (
        <>
          <Rates tier="perMillion" legend="Dollars per million tokens" rates={price?.perMillion} />
          <p className="quiet">A request that needs a rate which is left empty stays unpriced.</p>
          <details open={price?.longContext !== undefined}>
            <summary>Other rates for long prompts</summary>
            <Rates tier="longContext" legend="In the list price's long-context tier" rates={price?.longContext} />
          </details>
        </>
      )}
    </>
  );
}

/** The price that `PriceFields` was filled in with. */
export function priceFrom(fields: Record<string, string>): OwnPrice {
  const filled = (name: string): string | undefined => (fields[name]?.trim() ? fields[name].trim() : undefined);
  const ratesOf = (tier: Tier): object | undefined => {
    const given = Object.keys(rateNames).filter((rate) => filled(`${tier}.${rate}`));
    return given.length > 0
      ? Object.fromEntries(given.map((rate) => [rate, Number(fields[`${tier}.${rate}`])]))
      : undefined;
  };
  const parsed = ownPriceSchema.safeParse({
    model: filled('model'),
    variant: filled('variant'),
    from: filled('from') ?? always,
    discount: filled('percent') && rounded(Number(fields.percent) / 100),
    perMillion: ratesOf('perMillion'),
    longContext: ratesOf('longContext'),
  });
  if (!parsed.success) throw new Error(describeFaults(parsed.error, 'price'));
  return parsed.data;
}
