import { once } from 'node:events';
import { listAlerts, setBudget, setWebhook } from '@economizer/contracts/api/budgets';
import { startService } from '../harness/service';
import { until } from '../harness/until';
import { startReceiver } from './receiver';
import { spend } from './spend';

it('an alert outlasts a webhook that hangs and a server that is killed while sending it', async () => {
  const env = { ECONOMIZER_SWEEP_SECONDS: '0.5' };
  const [service, receiver] = await Promise.all([startService('embedded', { env }), startReceiver()]);
  const { api } = service;
  const alerts = async () => (await api.call(listAlerts, { query: {} })).alerts;
  try {
    receiver.answer = (response) => once(response.writeHead(504), 'close');
    await api.call(setWebhook, { body: { url: receiver.url } });
    await api.call(setBudget, { body: { monthlyUsd: 30 } });
    await spend(api, 'example.com/acme/shop', 15);
    await until('it is tried a second time', () => receiver.attempts.length === 2);
    expect(await alerts()).toMatchObject([{ failure: 'the webhook gave no answer in 15 s' }]);

    await service.pause('SIGKILL');
    receiver.answer = undefined;
    await service.resume();
    await until('it is delivered', async () => (await alerts())[0].deliveredAt);
    expect([receiver.taken.length, new Set(receiver.attempts.map(({ id }) => id)).size]).toEqual([1, 1]);
  } finally {
    await Promise.all([service.stop(), receiver.stop()]);
  }
}, 150_000);
