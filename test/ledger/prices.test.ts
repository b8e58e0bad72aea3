import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { auditLog } from '@economizer/contracts/api/data';
import { getRepositorySavings, getSavings } from '@economizer/contracts/api/savings';
import { voidTask } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import { economizer, economizerJson } from '../harness/cli';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { send } from './send';
import { costing, inArm, part, request } from './tasks';

/** 200 conversations, of which those under the policy cost half. */
const halved = (model: string) =>
  Array.from({ length: 200 }, (_, index) =>
    part([request({ output: index % 5 ? 20_000 : 40_000 }, { model })], inArm(index % 5 > 0)),
  );

const figuresOf = async ({ api }: Service, repo: string) => {
  const [{ costUsd }, { curve, measured }] = await Promise.all([
    api.call(getSavings, { query: { repos: repo } }),
    api.call(getRepositorySavings, { query: { repo } }),
  ]);
  return [costUsd, curve.at(-1)?.costUsd, measured.saving?.estimate].map((each) => each?.toFixed(2)).join(' ');
};
const untilFigures = (service: Service, repo: string, figures: string) =>
  until(`the total, the curve and the saving are ${figures}`, async () => (await figuresOf(service, repo)) === figures);

describeBothWays('history', (kind) => {
  let service: Service;
  beforeAll(async () => (service = await startService(kind)));
  afterAll(() => service.stop());

  it('is priced everywhere by a price that is given later, and a rebuild finds the same', async () => {
    const repo = 'github.com/acme/later';
    const { env } = service;
    await send(service.api, repo, [
      ...halved('in-house-7b'),
      part([request({ cacheWrite: 5 }, { model: 'in-house-7b' })]),
    ]);
    await economizerJson(['price', 'in-house-7b', '--input', '5', '--output', '25', '--cache-read', '1'], { env });
    await untilFigures(service, repo, '120.00 120.00 0.50');

    await economizerJson(['rebuild', '--repo', repo], { env });
    expect(await figuresOf(service, repo)).toBe('120.00 120.00 0.50');
    expect((await economizer(['savings', '--repo', repo, '--by', 'agent'], { env })).stdout).toMatch(
      /\$120\.00 \(partly priced\).*in-house-7b with cache writes.*claude-code +201 +\$120\.00 \(partly priced\)/s,
    );
  });

  it('loses a task that an admin voids, which cannot come back', async () => {
    const repo = 'github.com/acme/void';
    const bad = part(Array(20).fill(costing(45)), inArm(true));
    const id = taskIdOf(bad.task);
    await send(service.api, repo, [bad, ...halved('claude-opus-4-8')]);
    // The weight limit keeps it from turning the measured saving into a loss.
    expect(await figuresOf(service, repo)).toBe('1020.00 1020.00 0.38');

    const { token } = await service.api.call(issueToken, { body: { roles: ['viewer', 'adapter'] } });
    await expect(new ApiClient(service.url, token).call(voidTask, { params: { id } })).rejects.toThrow(/admin/);
    expect(await economizerJson(['void', id], { env: service.env })).toMatchObject({ repo });
    await send(service.api, repo, [bad]);
    await untilFigures(service, repo, '120.00 120.00 0.50');
    expect(JSON.stringify(await service.api.call(auditLog, { query: {} }))).toContain(id);
  });
});

it('prices history by a refreshed list, and keeps those prices when a later refresh fails', async () => {
  const repo = 'github.com/acme/refresh';
  const models = [{ id: 'claude-next', match: { equals: 'claude-next' }, prices: { input_mtok: 5, output_mtok: 25 } }];
  let list: unknown = [{ id: 'anthropic', name: 'A', api_pattern: 'a', model_match: { contains: 'claude' }, models }];
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const mirror = createServer((_, response) => void released.then(() => response.end(JSON.stringify(list))));
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/data.json`;
  const env = { ECONOMIZER_PRICES_REFRESH: 'true', ECONOMIZER_PRICES_URL: url, ECONOMIZER_SWEEP_SECONDS: '0.2' };
  const service = await startService('embedded', { env });
  try {
    await send(service.api, repo, halved('claude-next'));
    expect((await service.api.call(getSavings, { query: {} })).costUsd).toBeNull();
    release();
    await untilFigures(service, repo, '120.00 120.00 0.50');

    list = { message: 'Not found' };
    await service.pause();
    await service.resume();
    await until('the refresh has failed', () => service.logs().some((line) => line.includes('could not be refreshed')));
    await send(service.api, repo, [part([request({ output: 40_000 }, { model: 'claude-next' })])]);
    expect(await figuresOf(service, repo)).toBe('121.00 121.00 0.50');
  } finally {
    mirror.close().closeAllConnections();
    await service.stop();
  }
});
