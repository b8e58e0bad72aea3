import { connect } from 'nats';
import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { learningProgress, reportOutcome, sendEvents } from '@economizer/contracts/api/ingest';
import { judgeLoop, listBudgets, listInterventions } from '@economizer/contracts/api/loops';
import { getTaskCost } from '@economizer/contracts/api/savings';
import { taskIdOf } from '@economizer/contracts/hash';
import { subjects } from '@economizer/contracts/subjects';
import { loopPrompt } from '@economizer/loops/prompt';
import { type Reply, type ScriptedModel, noUsage, startModel } from '../harness/model/server';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { taskOf } from './guards';

const repo = 'example.com/shop/cart';
const stuck = { reason: 'The same module is missing each time.', stuck: true, confidence: 0.9 };
const judged = { status: 'judged', ...stuck };
const fitting = { text: JSON.stringify(stuck) };

describeBothWays('the loop-judge', (kind) => {
  let model: ScriptedModel;
  let service: Service;
  let questions = 0;

  /** Each answer costs 1,000 × $1 + 100 × $5 per million tokens. */
  const usdPerAnswer = 0.0015;
  beforeAll(async () => {
    model = await startModel([], () => ({ ...noUsage, input: 1000, output: 100 }));
    const env = { ECONOMIZER_MODEL: 'claude-haiku-4-5', ECONOMIZER_MODEL_URL: `${model.url}/v1` };
    service = await startService(kind, { env });
  });
  afterAll(() => Promise.all([model.stop(), service.stop()]));

  /** The skill proposer shares the model, and is refused. Gives a way to count the judge's requests. */
  function play(...replies: Reply[]) {
    model.play(({ system }) =>
      system.includes(loopPrompt.instructions) ? (replies.shift() ?? fitting) : { status: 400 },
    );
    return () => model.requests.filter(({ system }) => system.includes(loopPrompt.instructions)).length;
  }
  const newBody = (task = taskIdOf(taskOf(1).task), inRepo = repo) => ({
    repo: inRepo,
    task,
    question: { ...loopPrompt.knownCase.input, turns: ++questions },
  });
  const ask = (body = newBody()) => service.api.call(judgeLoop, { body });
  const set = (repos: string, name: string, value) => service.api.call(changeSetting, { body: { repos, name, value } });
  async function send(inRepo: string, ...parts) {
    const { head } = await service.api.call(sendEvents, { body: { v: 1, repo: inRepo, parts } });
    const query = { repo: inRepo, until: head };
    await until('it is learned', async () => (await service.api.call(learningProgress, { query })).learned >= head);
  }

  it('answers a question once, and charges every billed try to its task', async () => {
    const asked = play({ text: 'Stuck, I think.' }, fitting);
    const part = taskOf(3);
    const id = taskIdOf(part.task);
    const body = newBody(id);
    expect(await Promise.all([ask(body), ask(body)])).toEqual([judged, judged]);
    expect(await ask(body)).toEqual(judged);
    expect(asked()).toBe(2);

    await send(repo, part);
    const { ownCalls } = await service.api.call(getTaskCost, { params: { id } });
    expect(ownCalls).toMatchObject([{ purpose: 'judge-loop', usd: expect.closeTo(2 * usdPerAnswer, 9) }]);

    const urls = (service.cluster?.replicas ?? [service]).map(({ url }) => `${url}/metrics`);
    const headers = { authorization: `Bearer ${service.token}` };
    const metrics = await Promise.all(urls.map(async (url) => (await fetch(url, { headers })).text()));
    const spent = /^economizer_model_spend_usd_total\{purpose="judge-loop"\} (.+)$/m.exec(metrics.join('\n'));
    expect(Number(spent[1])).toBeCloseTo(2 * usdPerAnswer, 9);
  });

  it('retries after a 429', async () => {
    const asked = play({ status: 429 }, fitting);
    expect(await ask()).toEqual(judged);
    expect(asked()).toBe(2);
  });

  it('has no verdict from a model that refuses or talks nonsense', async () => {
    play({ status: 401 }, { text: 'no' }, { text: '{}' });
    expect(await ask()).toEqual({ status: 'unavailable', reason: expect.stringContaining('ECONOMIZER_MODEL_KEY') });
    expect(await ask()).toEqual({ status: 'unavailable', reason: 'The answer did not fit its schema.' });
  });

  it('gives up on a hanging model at the deadline, and goes on learning', async () => {
    const slow = 'example.com/shop/slow';
    await set(slow, 'loops.judgeDeadlineMs', 300);
    model.play(() => ({ hang: true }));
    expect(await ask(newBody(undefined, slow))).toEqual({
      status: 'unavailable',
      reason: expect.stringContaining('300 ms'),
    });
    await send(slow, taskOf(8));
    expect((await service.api.call(listBudgets, { query: { repo: slow } })).scopes).toMatchObject([{ successes: 1 }]);
  });

  it('spends nothing where the lever is off', async () => {
    const asked = play();
    await set('example.com/off/*', 'levers.all', 'off');
    expect((await ask(newBody(undefined, 'example.com/off/x'))).status).toBe('unavailable');
    expect(asked()).toBe(0);
  });

  it('keeps a token to its repositories, over NATS as over REST', async () => {
    play();
    const { token } = await service.api.call(issueToken, { body: { actor: 'ci', repos: [repo] } });
    const other = newBody(undefined, 'example.com/other/x');
    await expect(new ApiClient(service.url, token).call(judgeLoop, { body: other })).rejects.toMatchObject({
      status: 403,
    });
    if (!service.servers) return;

    const nats = await connect({ servers: service.servers.target.natsUrl });
    const request = async (actor: string, body: unknown) => {
      const options = { timeout: 60_000, noMux: true, reply: subjects.receipt(actor, `inbox.${++questions}`) };
      return (await nats.request(subjects.judge('loop', actor), JSON.stringify(body), options)).json();
    };
    try {
      expect(await request('ci', newBody())).toEqual(judged);
      expect(await request('ci', other)).toMatchObject({ status: 403 });
      expect(await request('stranger', newBody())).toMatchObject({ status: 401 });
      expect(await request('ci', { repo })).toMatchObject({ status: 400, detail: expect.stringContaining('task') });
    } finally {
      await nats.close();
    }
  });

  it("shows turns, budget and interventions, and follows CI's late verdict", async () => {
    play();
    const query = { repo: 'example.com/shop/till' };
    const redirect = { type: 'intervention', action: 'redirect', applied: true, reason: 'Looping.' };
    const guarded = [1, 2].map((day) => taskOf(50, false, { startedAt: Date.UTC(2026, 0, day) }, [redirect as any]));
    await send(query.repo, ...[10, 20, 30, 40].map((turns) => taskOf(turns)), ...guarded);
    const scope = async () => (await service.api.call(listBudgets, { query })).scopes[0];
    expect(await scope()).toMatchObject({ agent: 'pi', lever: 'on', successes: 4, failures: 2, turnBudget: null });

    const id = taskIdOf(guarded[0].task);
    await service.api.call(reportOutcome, { params: { id }, body: { success: true } });
    await until('there is a budget', async () => (await scope()).turnBudget);
    expect(await scope()).toMatchObject({ turnBudget: 57.5, guard: { judge: true } });
    expect((await scope()).turns.at(-1)).toEqual({ turns: 50, successes: 1, failures: 1 });
    expect(await service.api.call(listInterventions, { query: { ...query, offset: 1, limit: 1 } })).toMatchObject({
      total: 2,
      tasks: [{ task: id, outcome: { success: true }, interventions: [{ action: 'redirect', reason: 'Looping.' }] }],
    });
  });

  it("asks no more once the day's cap is spent", async () => {
    const asked = play({ ...fitting, usage: { output: 1_000_000 } });
    expect(await ask()).toEqual(judged);
    const capped = { status: 'unavailable', reason: expect.stringContaining('daily cap of $5') };
    await until('the cost is settled', async () => (await ask()).status === 'unavailable');
    const before = asked();
    expect(await ask()).toEqual(capped);
    expect(asked()).toBe(before);
  });
});
