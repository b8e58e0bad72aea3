import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { natsTransport } from '@economizer/adapter/service/nats';
import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { exportData } from '@economizer/contracts/api/data';
import { sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { learned, request, shell, taskPart, teach } from '../harness/batches';
import { economizer, economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { describeBothWays, type Service, startService } from '../harness/service';

const repo = 'github.com/acme/shop';
const audience = { repo, agent: 'claude-code', mode: 'headless' as const };
const failing = (tool: string) =>
  taskPart({
    success: true,
    events: [request(), shell(`${tool} x`, `bash: ${tool}: command not found`), request(), shell(`${tool}3 x`)],
  });
const run = (service: Service, ...args: string[]) => economizerJson(args, { env: service.env });

async function fleet(service: Service, actor: string) {
  const { token } = await service.api.call(issueToken, { body: { actor, trusted: true } });
  return { token, api: new ApiClient(service.url, token) };
}

const backup = join(scratchFolder(), 'backup.jsonl.gz');
const unfinished = { conversation: 'unfinished' };
let exported: { token: string; head: number; policy: any; savings: any };

beforeAll(async () => {
  const service = await startService('embedded');
  try {
    const { token, api } = await fleet(service, 'ci');
    const { head } = await teach(
      api,
      repo,
      Array.from({ length: 6 }, () => failing('python')),
    );
    await api.call(sendEvents, {
      body: { v: 1, repo, parts: [taskPart({ task: unfinished, events: [request(7)], end: undefined })] },
    });
    exported = {
      token,
      head,
      policy: await api.call(getPolicy, { query: audience }),
      savings: await run(service, 'savings'),
    };
    await run(service, 'data', 'export', backup);
  } finally {
    await service.stop();
  }
});

describeBothWays('data', (kind) => {
  let service: Service;
  beforeAll(async () => {
    service = await startService(kind, {
      beforeStart: (env, data) => economizerJson(['data', 'import', backup, '--data', data], { env }),
    });
  }, 180_000);
  afterAll(() => service?.stop());

  it('serves the same policies, totals and tokens from an imported backup, and finishes its open task', async () => {
    const api = new ApiClient(service.url, exported.token);
    await learned(api, repo, exported.head);
    expect(exported.policy.skills).toHaveLength(1);
    expect(await api.call(getPolicy, { query: audience })).toEqual(exported.policy);
    expect(await run(service, 'savings')).toEqual(exported.savings);
    expect(await teach(api, repo, [taskPart({ task: unfinished, from: 1, events: [] })])).toMatchObject({ closed: 1 });
  });

  it("erases an actor's tasks with all that they taught, and does not take them again", async () => {
    const { api } = await fleet(service, 'leaver');
    const parts = Array.from({ length: 6 }, () => failing('quuxtool'));
    const before = await run(service, 'savings');
    await teach(api, repo, parts);
    const { version } = await api.call(getPolicy, { query: audience });
    await run(service, 'policy', 'rollback', version, '--repo', repo);
    expect(JSON.stringify(await api.call(getPolicy, { query: audience }))).toContain('quuxtool');

    expect(await run(service, 'data', 'erase', '--actor', 'leaver', '--yes')).toEqual({ repos: [repo] });
    expect(await teach(api, repo, parts)).toMatchObject({ closed: 0 });
    expect(await run(service, 'savings')).toMatchObject({ tasks: before.tasks, tokens: before.tokens });
    const shown = [
      await api.call(getPolicy, { query: audience }),
      await run(service, 'policy', 'history', '--repo', repo),
    ];
    expect(JSON.stringify(shown)).toContain('python3');
    expect(JSON.stringify(shown) + (await service.api.call(exportData, {}))).not.toContain('quuxtool');
  });

  it('erases a repository, and learns it anew afterwards', async () => {
    await run(service, 'data', 'erase', '--repo', repo, '--yes');
    expect(await run(service, 'savings')).toMatchObject({ tasks: 0 });
    expect(await service.api.call(exportData, {})).not.toContain('python');
    await teach(
      service.api,
      repo,
      Array.from({ length: 6 }, () => failing('pip')),
    );
    expect((await service.api.call(getPolicy, { query: audience })).skills).toEqual([
      { id: expect.any(String), text: expect.stringContaining('pip3') },
    ]);
  });

  it('has audited all of that, without any secret', async () => {
    const { entries } = await run(service, 'audit');
    expect(entries).toContainEqual(
      expect.objectContaining({ actor: 'admin', action: 'POST /v1/erasures', detail: { actor: 'leaver' } }),
    );
    expect(entries.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['token-issued', 'GET /v1/export', 'policy-thawed']),
    );
    expect(JSON.stringify(entries)).not.toMatch(/eco_|[0-9a-f]{64}/);
  });

  if (kind === 'cluster') {
    it('parks an invalid batch from NATS for an operator, and takes the next', async () => {
      const nats = natsTransport({ urls: service.servers!.target.natsUrl, actor: async () => 'ci' });
      const send = (part: any) => nats.send(JSON.stringify({ v: 1, repo, parts: [part] }));
      expect(await send(taskPart({ task: { mode: 'idle' } }))).toMatchObject({ status: 'refused', cause: 'invalid' });
      expect(await send(taskPart())).toMatchObject({ status: 'stored', closed: 1 });
      await nats.close();

      const { batches } = await run(service, 'parked');
      expect(batches).toMatchObject([{ actor: 'ci', repo, reason: expect.stringContaining('parts.0.task.mode') }]);
      expect(await economizer(['parked', 'retry'], { env: service.env })).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('task.mode'),
      });
      await run(service, 'parked', 'drop', batches[0].id);
      expect(await run(service, 'parked')).toEqual({ batches: [] });
    });
  }
});

describe('importing a backup', () => {
  const importing = (change: (text: string) => string | Buffer, data = scratchFolder()) => {
    const changed = change(gunzipSync(readFileSync(backup)).toString());
    const file = join(scratchFolder(), 'changed.gz');
    writeFileSync(file, typeof changed === 'string' ? gzipSync(changed) : changed);
    return economizer(['data', 'import', file, '--data', data]);
  };

  it('names what is wrong with a cut copy, and is completed by a whole one', async () => {
    const data = scratchFolder();
    expect((await importing((text) => text.split('\n').slice(0, 6).join('\n'), data)).stderr).toContain('incomplete');
    expect((await importing((text) => gzipSync(text).subarray(0, -40), data)).stderr).toContain(
      'no whole, gzipped export',
    );
    expect(await importing((text) => `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`, data)).toMatchObject({ code: 0 });
  });

  it('refuses newer data, and a store that holds other data', async () => {
    expect((await importing((text) => text.replace(/"storageFormat":\d+/, '"storageFormat":999'))).stderr).toContain(
      'Upgrade Economizer',
    );
    const data = scratchFolder();
    await importing((text) => text, data);
    expect((await importing((text) => text.replace(/"at":\d+/, '"at":1'), data)).stderr).toContain('other data');
  });
});
