import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Filter } from '@economizer/contracts/api/savings';
import { dayMs, dayOf } from '@economizer/format/day';
import { useAddress, useNumber } from '../parts/address';

const longestPeriod = 3_650;
const monthsOffered = 36;

function firstOfLast(days: number): string {
  return dayOf(Date.now() - (Math.min(days, longestPeriod) - 1) * dayMs);
}

/** The address names the last `days`, a `month`, or the days `from` and `to`. */
export function usePeriod(): Pick<Filter, 'month' | 'from' | 'to'> {
  const address = useAddress();
  const days = useNumber('days');
  return { month: address.get('month'), from: days ? firstOfLast(days) : address.get('from'), to: address.get('to') };
}

export const noPeriod = { days: undefined, month: undefined, from: undefined, to: undefined, page: undefined };

const monthName = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });

function periods(): Map<string, string> {
  const now = new Date();
  const months = Array.from({ length: monthsOffered }, (_, ago): [string, string] => {
    const first = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago);
    return [dayOf(first).slice(0, 7), monthName.format(first)];
  });
  const last = [7, 30, 90, 365].map((days): [string, string] => [`${days}`, `Last ${days} days`]);
  return new Map([['', 'All time'], ...last, ['range', 'Range of days'], ...months]);
}

function Day({ label, name }: { label: string; name: 'from' | 'to' }): ReactNode {
  const address = useAddress();
  const navigate = useNavigate();
  const value = address.get(name) ?? '';
  // A year that is half typed is not applied, and gives way when the address changes.
  const [typed, setTyped] = useState({ over: value, text: value });
  const change = (text: string): void => {
    setTyped({ over: value, text });
    if (text >= '1970') void navigate(address.with({ [name]: text, page: undefined }), { replace: true });
  };
  return (
    <input
      type="date"
      aria-label={label}
      max="9999-12-31"
      value={typed.over === value ? typed.text : value}
      onChange={({ target }) => change(target.value)}
    />
  );
}

export function PeriodChoice(): ReactNode {
  const address = useAddress();
  const navigate = useNavigate();
  const isRange = (address.get('from') ?? address.get('to')) !== undefined;
  const chosen = address.get('days') ?? address.get('month') ?? (isRange ? 'range' : '');
  const options = periods();
  if (!options.has(chosen)) options.set(chosen, chosen.includes('-') ? chosen : `Last ${chosen} days`);
  const choose = (value: string): void => {
    const range = { from: firstOfLast(30), to: firstOfLast(1) };
    const period = value === 'range' ? range : { [value.includes('-') ? 'month' : 'days']: value };
    void navigate(address.with({ ...noPeriod, ...period }));
  };
  return (
    <>
      <select aria-label="Period" value={chosen} onChange={({ target }) => choose(target.value)}>
        {Array.from(options, ([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      {isRange && (
        <>
          <Day label="First day" name="from" />
          <Day label="Last day" name="to" />
        </>
      )}
    </>
  );
}
