import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkCap, listBudgets, setBudget, setWebhook } from '@economizer/contracts/api/budgets';
import { scratchFolder } from '../harness/scratch';
import { startService } from '../harness/service';
import { until } from '../harness/until';
import { percentsIn, startReceiver } from './receiver';
import { spend } from './spend';

const repo = 'example.com/acme/shop';

it('a new month in UTC lifts a cap, arms its alerts again, and forecasts from the days before it', async () => {
  const CLOCK_FILE = join(scratchFolder(), 'clock');
  const setClock = (time: string) => writeFileSync(CLOCK_FILE, String(Date.parse(time) - Date.now()));
  setClock('2040-03-31T23:00Z');
  const NODE_OPTIONS = `--require "${join(__dirname, 'set-clock.cjs')}"`;
  const env = { NODE_OPTIONS, CLOCK_FILE, TZ: 'Pacific/Auckland' };
  const [service, receiver] = await Promise.all([startService('embedded', { env }), startReceiver()]);
  const { api } = service;
  const reached = async () => (await api.call(checkCap, { query: { repo } })).reached;
  const spendAt = (time: string, usd: number) => spend(api, repo, usd, { startedAt: Date.parse(time) });
  try {
    await api.call(setWebhook, { body: { url: receiver.url } });
    await api.call(setBudget, { body: { monthlyUsd: 30, cap: true } });
    await spendAt('2040-03-31T22:00Z', 30);
    expect(await until('the cap is reached', reached)).toContain('refused until 2040-04-01 (UTC)');
    await until('three alerts arrive', () => receiver.taken.length === 3);

    setClock('2040-04-01T00:00:01Z');
    await until('the cap is lifted', async () => (await reached()) === null, 2_000);
    // Late news of the old month counts there.
    await spendAt('2040-03-31T23:59:59Z', 30);
    await spendAt('2040-04-01T00:00Z', 15);
    await until('one more arrives', () => receiver.taken.length >= 4);
    expect(percentsIn(receiver.about('The 2040-04 cap'))).toEqual([50]);
    const forecast = { usd: expect.closeTo(15 + 30 * (60 + 15), -1), days: 1 };
    expect(await api.call(listBudgets, {})).toMatchObject({ month: '2040-04', budgets: [{ spentUsd: 15, forecast }] });
  } finally {
    await Promise.all([service.stop(), receiver.stop()]);
  }
});
