import { changeSetting, getConfig } from '@economizer/contracts/api/admin';
import { type OwnPrice, type OwnRates, samePriceSlot } from '@economizer/contracts/prices';
import type { z } from 'zod';
import { connect } from '../server/connect';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';

interface PriceOptions extends JsonOption, OwnRates {
  from: string;
  variant?: string;
}

const name = 'ledger.prices';

export async function price(model: string, { json, from, variant, ...perMillion }: PriceOptions): Promise<void> {
  const api = connect();
  const { overrides } = await api.call(getConfig, { query: {} });
  const prices = (overrides.find((each) => each.name === name && each.repos === '*')?.value ?? []) as OwnPrice[];
  const added = { model, ...(variant !== undefined && { variant }), from, perMillion };
  const kept = prices.filter((each) => !samePriceSlot(each, added));
  await api.call(changeSetting, { body: { name, value: [...kept, added] as z.core.util.JSONType } });
  report({ json }, added, () => printable(`${model} is priced from ${from}. \`economizer config ${name}\` lists all.`));
}
