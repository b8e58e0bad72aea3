import type { Bill } from '@economizer/contracts/api/bill';
import { shortDollars } from '@economizer/format/money';
import { within } from '@economizer/network/deadline';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import { request } from '../service/http';
import type { Meter } from './meter';

const timeoutMs = 3_000;

/** Undefined where the service does not answer. */
export async function billFor(connection: Connection, repo: string, meter: Meter): Promise<Bill | undefined> {
  const body = JSON.stringify({ repo, subscription: meter.isSubscription, requests: Object.values(meter.requests) });
  const asking = request(connection, { path: '/v1/bill', body, timeoutMs }).catch(() => undefined);
  const { json } = (await within(timeoutMs, asking)) ?? {};
  return isFields(json) && typeof json.usd === 'number'
    ? { usd: json.usd, unpriced: Number(json.unpriced) }
    : undefined;
}

export function describeCost(bill: Bill | undefined, { isPartial, isSubscription }: Omit<Meter, 'requests'>): string {
  if (!bill || (bill.unpriced > 0 && bill.usd === 0)) return 'cost unknown';
  const least = isPartial || bill.unpriced > 0 ? 'at least ' : '';
  return `${least}${shortDollars(bill.usd)}${isSubscription ? ' at API prices' : ''}`;
}

/** On the person's own clock. */
export function describeWarmCache(expiresAt: number): string {
  return `cache warm until ${new Date(expiresAt).toTimeString().slice(0, 'hh:mm'.length)}`;
}
