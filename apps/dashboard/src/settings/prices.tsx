import type { ReactNode } from 'react';
import type { z } from 'zod';
import { changeSetting, type Configuration, getConfig } from '@economizer/contracts/api/admin';
import { type OwnPrice, type OwnRates, samePriceSlot } from '@economizer/contracts/prices';
import { numberFormat, patternName } from '@economizer/format/figures';
import { Action } from '../parts/action';
import { Card, Empty } from '../parts/card';
import { Caveat } from '../parts/delivery';
import { Table } from '../parts/table';
import { call } from '../server/queries';
import { always, PriceFields, priceFrom, rateNames } from './price-form';

export const pricesSetting = 'ledger.prices';

const rate = numberFormat({ style: 'currency', currency: 'USD', maximumFractionDigits: 6 });
const share = numberFormat({ style: 'percent', maximumFractionDigits: 4 });

const settingIn = ({ settings }: Configuration): Configuration['settings'][number] | undefined =>
  settings.find(({ name }) => name === pricesSetting);
const pricesIn = (config: Configuration): OwnPrice[] => (settingIn(config)?.value ?? []) as OwnPrice[];

function describeRates(rates: OwnRates): string {
  return Object.entries(rateNames)
    .flatMap(([name, label]) => (name in rates ? `${label}: ${rate(rates[name as keyof OwnRates])}` : []))
    .join(' · ');
}

function Terms({ price: { discount, perMillion, longContext } }: { price: OwnPrice }): ReactNode {
  return (
    <>
      <p>{perMillion ? describeRates(perMillion) : `${share(discount)} off the list price`}</p>
      {longContext && <p className="quiet">Long prompts. {describeRates(longContext)}</p>}
    </>
  );
}

export function Prices({ config, repo }: { config: Configuration; repo?: string }): ReactNode {
  // The list is one setting. It is read again first, so that a price which another admin has just added stays.
  const replace = async (old: OwnPrice | undefined, added: OwnPrice[]): Promise<unknown> => {
    const prices = pricesIn(await call(getConfig, { query: { repo } }));
    const kept = prices.filter((each) => ![old, ...added].some((other) => other && samePriceSlot(each, other)));
    const value = [...kept, ...added] as z.core.util.JSONType;
    return call(changeSetting, { body: { repos: repo, name: pricesSetting, value } });
  };
  const editor = (label: string, price?: OwnPrice): ReactNode => (
    <Action
      label={label}
      subject={price?.model}
      question={`${price ? 'Change' : 'Add'} a price for ${patternName(repo ?? '*')}`}
      run={(fields) => replace(price, [priceFrom(fields)])}
      done="The price is saved."
    >
      <PriceFields price={price} />
    </Action>
  );
  const note = `In dollars per million tokens. Of those that match a model, the newest in force on a task's day applies.${
    repo ? " Once they are changed here, this repository no longer follows the organisation's prices." : ''
  }`;
  return (
    <Card title="Your own prices" note={note} controls={editor('Add a price')}>
      <Caveat text={settingIn(config)?.notice} />
      <Table
        label="Your own prices"
        rows={pricesIn(config)}
        keyOf={({ model, variant, from }) => JSON.stringify([model, variant, from])}
        columns={[
          { head: 'Model', cell: ({ model, variant }) => <samp>{variant ? `${model}, ${variant}` : model}</samp> },
          { head: 'From', cell: ({ from }) => (from === always ? 'always' : from) },
          { head: 'Price', kind: 'text', cell: (price) => <Terms price={price} /> },
          {
            head: 'Actions',
            kind: 'actions',
            cell: (price) => (
              <>
                {editor('Change', price)}{' '}
                <Action
                  label="Remove"
                  subject={price.model}
                  question={`Remove the price of ${price.model}?`}
                  run={() => replace(price, [])}
                  done="The price is removed."
                >
                  <p>Its tasks are priced again, past ones too.</p>
                </Action>
              </>
            ),
          },
        ]}
        empty={<Empty title="None">Every model has its list price.</Empty>}
      />
    </Card>
  );
}
