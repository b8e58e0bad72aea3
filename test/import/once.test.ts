import { join } from 'node:path';
import { Service as AdapterService } from '@economizer/adapter/service/service';
import { changeCapture, issueToken, pause } from '@economizer/contracts/api/admin';
import { addAlias, listAliases, removeAlias } from '@economizer/contracts/api/aliases';
import { ApiClient } from '@economizer/network/api-client';
import { erase } from '@economizer/contracts/api/data';
import { learningProgress, reportOutcome, sendEvents, whoAmI } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { voidTask } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import { readHistory } from '@economizer/traces/history/history';
import { request, taskPart } from '../harness/batches';
import { cleanEnvironment, economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { describeBothWays, type Service, startService } from '../harness/service';
import { claudeRows, codexLine, folderWith } from '../harness/transcripts';
import { until } from '../harness/until';

const fixture = (...path: string[]) => join(__dirname, 'fixtures/totals', ...path);

describeBothWays('counting once', (kind) => {
  let service: Service;
  beforeAll(async () => void (service = await startService(kind)));
  afterAll(() => service.stop());

  async function send(repo: string, parts: any[], api = service.api) {
    const receipt = await api.call(sendEvents, { body: { v: 1, repo, parts } });
    const query = { repo, until: receipt.head };
    await until('it is learned', async () => (await api.call(learningProgress, { query })).learned >= receipt.head);
    return receipt;
  }
  const spent = async (repos: string) => {
    const { tasks, tokens } = await service.api.call(getSavings, { query: { repos } });
    return [tasks, tokens.input];
  };
  const comesTo = (repos: string, totals: number[]) =>
    until(`${repos} has ${totals}`, async () => `${await spent(repos)}` === `${totals}`);
  const holder = async (roles: any[], ...repos: string[]) =>
    new ApiClient(service.url, (await service.api.call(issueToken, { body: { roles, repos } })).token);
  const joined = () =>
    until('all is moved', async () => (await service.api.call(listAliases, {})).aliases.every((each) => each.joined));

  describe('copied history that comes in several commands', () => {
    async function imported(repo: string, ...commands: string[]) {
      for (const path of [...commands, ...commands]) await send(repo, readHistory([path]).repos[0]!.tasks);
      return spent(repo);
    }

    it('with the fork last', async () => {
      const files = ['a', 'b'].map((name) => fixture('fork-imported-separately', `${name}.jsonl`));
      expect(await imported('example.test/last', ...files)).toEqual([2, 110_000]);
    });

    it('with the fork first', async () => {
      const files = ['b', 'a'].map((name) => fixture('claude-fork-within-task', `${name}.jsonl`));
      expect(await imported('example.test/first', ...files)).toEqual([1, 2]);
    });

    it('with a fork that comes alone, and then grown and beside its original', async () => {
      const repo = 'example.test/grown';
      const session = (id: string, ...seconds: number[]) => [
        claudeRows(id).prompt(0),
        ...seconds.map((second) => claudeRows(id).answer(second)),
      ];
      const early = folderWith({ 'fork.jsonl': session('fork', 1, 3) });
      const late = folderWith({ 'original.jsonl': session('original', 1, 2), 'fork.jsonl': session('fork', 1, 3, 4) });
      for (const folder of [early, late])
        await economizerJson(['import', folder, '--repo', repo, '--wait'], { env: service.env });
      expect(await spent(repo)).toEqual([2, 40]);
    });

    it('with a subagent before its conversation', async () => {
      const { session, tokens } = codexLine;
      const folder = folderWith({
        'child.jsonl': [session('child', { parent_thread_id: 'main' }), tokens(1, 2)],
        'main.jsonl': [session('main'), tokens(1, 1)],
      });
      expect(await imported('example.test/child', join(folder, 'child.jsonl'), folder)).toEqual([2, 80]);
    });
  });

  it("gives an adapter in a fork its upstream's key, where that is the organisation's", async () => {
    await service.api.call(changeCapture, { body: { repos: ['github.com/acme/*'] } });
    const adapter = new AdapterService(cleanEnvironment({ ...service.env, ECONOMIZER_DEADLINE_MS: '20000' }));
    const keyOf = (key: string, upstream: string) => adapter.keyOf({ key, upstream, root: '/' });
    expect(await keyOf('github.com/ann/shop', 'github.com/acme/shop')).toBe('github.com/acme/shop');
    expect(await keyOf('github.com/acme/lib', 'github.com/other/lib')).toBe('github.com/acme/lib');
  });

  describe('an alias', () => {
    const task = (input: number) => taskPart({ events: [request(input)] });

    it("joins the old key's history to the new one, where it can still be corrected, voided and moved again", async () => {
      const [old, now, next] = ['a.test/old', 'a.test/now', 'a.test/next'];
      const [grows, wrong, open] = [task(1), task(10), task(1_000)];
      await send(old, [grows, wrong, { ...open, end: undefined }]);
      await send(now, [task(100)]);
      expect(await economizerJson(['alias', 'add', `git@a.test:Old.git`, now], { env: service.env })).toEqual({
        aliases: [{ repo: old, to: now, joined: true }],
      });
      await comesTo(now, [3, 111]);
      await comesTo(old, [0, 0]);

      expect(await send(old, [wrong])).toMatchObject({ closed: 0, corrected: 0 });
      expect(await send(old, [{ ...grows, capture: 'fuller', events: [request(2)] }])).toMatchObject({ corrected: 1 });
      expect(await send(old, [{ ...open, from: 1, events: [] }])).toMatchObject({ closed: 1 });
      await service.api.call(voidTask, { params: { id: taskIdOf(wrong.task) } });
      await service.api.call(addAlias, { body: { repo: now, to: next } });
      await joined();
      await comesTo(next, [3, 1_102]);
      await comesTo('a.test/*', [3, 1_102]);
      await expect(service.api.call(erase, { body: { repo: old } })).rejects.toMatchObject({ status: 409 });
      await expect(service.api.call(addAlias, { body: { repo: next, to: old } })).rejects.toMatchObject({
        status: 409,
      });

      await service.api.call(removeAlias, { body: { repo: old } });
      expect(await send(old, [grows, task(5)])).toMatchObject({ closed: 1, ignored: 1 });
      expect(await spent(old)).toEqual([1, 5]);
    });

    it('loses nothing that is sent while the history moves', async () => {
      const [old, now] = ['b.test/old', 'b.test/now'];
      await send(
        old,
        Array.from({ length: 250 }, () => task(1)),
      );
      const sending = Array.from({ length: 4 }, async () => {
        for (let sent = 0; sent < 10; sent++) {
          const body = { v: 1 as const, repo: old, parts: [task(1)] };
          await until('it is stored', () => service.api.call(sendEvents, { body }).catch(() => false));
        }
      });
      await Promise.all([service.api.call(addAlias, { body: { repo: old, to: now } }), ...sending]);
      await comesTo(now, [290, 290]);
      await comesTo('b.test/*', [290, 290]);
    });

    it('needs an admin of every key that it joins, and then serves the adapters of each', async () => {
      const [mine, theirs, third] = ['c.test/mine', 'd.test/theirs', 'd.test/third'];
      const [own, other, adapter] = await Promise.all([
        holder(['admin'], mine),
        holder(['admin'], 'd.test/*'),
        holder(['adapter'], mine),
      ]);
      const forbidden = { status: 403 };
      for (const admin of [own, other])
        await expect(admin.call(addAlias, { body: { repo: mine, to: theirs } })).rejects.toMatchObject(forbidden);
      const policy = () => adapter.call(getPolicy, { query: { repo: mine, agent: 'codex', mode: 'headless' } });
      const before = await policy();

      await service.api.call(changeCapture, { body: { repos: [theirs] } });
      await service.api.call(pause, { body: { repos: theirs } });
      await service.api.call(addAlias, { body: { repo: mine, to: theirs } });
      await expect(other.call(addAlias, { body: { repo: theirs, to: third } })).rejects.toMatchObject(forbidden);
      await expect(own.call(removeAlias, { body: { repo: mine } })).rejects.toMatchObject(forbidden);
      expect((await policy()).version).not.toBe(before.version);
      expect((await adapter.call(whoAmI, {})).capture).toEqual([mine]);
      const part = task(7);
      await send(mine, [part], adapter);
      await comesTo(theirs, [1, 7]);
      const outcome = { params: { id: taskIdOf(part.task) }, body: { success: false } };
      expect(await adapter.call(reportOutcome, outcome)).toEqual({ status: 'recorded' });
    });
  });
});

it("finishes an alias's move that a crash cut short, with each task once", async () => {
  const service = await startService('embedded');
  const [old, now] = ['a.test/old', 'a.test/now'];
  const tasksIn = async (repos: string) => (await service.api.call(getSavings, { query: { repos } })).tasks;
  try {
    const parts = Array.from({ length: 500 }, () => taskPart({ events: [request(1)] }));
    await service.api.call(sendEvents, { body: { v: 1, repo: old, parts } });
    const { aliases } = await service.api.call(addAlias, { body: { repo: old, to: now } });
    await service.pause('SIGKILL');
    expect(aliases).toMatchObject([{ joined: false }]);
    await service.resume();
    await until('all is moved', async () => (await tasksIn(now)) === 500 && (await tasksIn('a.test/*')) === 500);
  } finally {
    await service.stop();
  }
});

it('knows after a restore from an export which requests are counted', async () => {
  const file = join(scratchFolder(), 'backup.gz');
  const importing = (name: string, { env }: Service) =>
    economizerJson(['import', fixture('fork-imported-separately', name), '--wait'], { env });
  const first = await startService('embedded');
  await importing('a.jsonl', first);
  await economizerJson(['data', 'export', file], { env: first.env }).finally(() => first.stop());

  const second = await startService('embedded', {
    beforeStart: (env, data) => economizerJson(['data', 'import', file, '--data', data], { env }),
  });
  const { repos } = await importing('b.jsonl', second);
  const savings = await economizerJson(['savings'], { env: second.env }).finally(() => second.stop());
  expect([repos, savings]).toMatchObject([[{ added: 1, ignored: 1 }], { tasks: 2, tokens: { input: 110_000 } }]);
});
