import { readdirSync, readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { BSON, MongoClient } from 'mongodb';
import { connect } from 'nats';
import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy, rebuild } from '@economizer/contracts/api/policy';
import { getTaskCost } from '@economizer/contracts/api/savings';
import { resolvePolicy } from '@economizer/contracts/api/tools';
import { taskIdOf } from '@economizer/contracts/hash';
import { subjects } from '@economizer/contracts/subjects';
import type { TracePart } from '@economizer/contracts/trace';
import { economizer, economizerJson } from '../harness/cli';
import { type ScriptedModel, startModel } from '../harness/model/server';
import { describeBothWays, type Service, startService } from '../harness/service';
import { taskCalling } from '../harness/tool-use';
import { until } from '../harness/until';

describeBothWays('tool pruning', (kind) => {
  let model: ScriptedModel;
  let service: Service;

  beforeAll(async () => {
    model = await startModel();
    const env = {
      ECONOMIZER_MODEL: 'claude-haiku-4-5',
      ECONOMIZER_MODEL_API: 'anthropic',
      ECONOMIZER_MODEL_KEY: 'dummy',
    };
    service = await startService(kind, {
      env: { ...env, ECONOMIZER_MODEL_URL: `${model.url}/v1`, ECONOMIZER_LOG_LEVEL: 'debug' },
    });
  });
  afterAll(() => Promise.all([service.stop(), model.stop()]));

  const audience = (repo: string) => ({ repo, agent: 'claude-code', mode: 'headless' as const });
  const policyOf = (repo: string) => service.api.call(getPolicy, { query: audience(repo) });
  const learned = (repo: string, head: number) =>
    until(
      'it is learned',
      async () => (await service.api.call(learningProgress, { query: { repo, until: head } })).learned >= head,
    );
  const send = async (repo: string, parts: TracePart[]) =>
    learned(repo, (await service.api.call(sendEvents, { body: { v: 1, repo, parts } })).head);
  const idleTasks = () => Array.from({ length: 5 }, () => taskCalling(['Bash']));

  it('masks, explains, restores through a rebuild, and releases', async () => {
    const repo = 'github.com/acme/shop';
    const { env } = service;
    await send(repo, idleTasks());
    expect((await policyOf(repo)).maskedTools).toEqual(['Agent', 'Workflow']);
    const { stdout } = await economizer(['tools', '--repo', 'git@github.com:Acme/shop.git'], { env });
    expect(stdout).toContain('claude-code, headless: 2 masked, 2,343 tokens a request');
    expect(stdout).toMatch(/Workflow +masked +1,000 +5 +0 +0\.0% +never called in 5 conversations/);

    expect(await economizerJson(['tools', 'restore', 'workflow', '--repo', repo], { env })).toMatchObject({
      tool: 'Workflow',
    });
    expect((await policyOf(repo)).maskedTools).toEqual(['Agent']);
    await learned(repo, (await service.api.call(rebuild, { body: { repo } })).repos[0].head);
    expect((await policyOf(repo)).maskedTools).toEqual(['Agent']);

    const misspelt = await economizer(['tools', 'restore', 'Workflwo', '--repo', repo], { env });
    expect(misspelt).toMatchObject({ code: 1, stderr: expect.stringContaining('has no tool Workflwo') });
    await economizerJson(['tools', 'release', 'Workflow', '--repo', repo], { env });
    expect((await policyOf(repo)).maskedTools).toEqual(['Agent', 'Workflow']);
  });

  it("starts a new repository from the organisation's rates", async () => {
    for (const repo of ['github.com/acme/one', 'github.com/acme/two']) await send(repo, idleTasks());
    const repo = 'github.com/acme/new';
    const masked = await until('the rates are pooled', async () => {
      const { maskedTools } = await policyOf(repo);
      return maskedTools.length > 0 && maskedTools;
    });
    expect(masked).toEqual(['Agent', 'Workflow']);
    await send(repo, [taskCalling(['Bash'], { masked: masked as string[] })]);
    expect((await policyOf(repo)).maskedTools).toEqual(masked);
  });

  describe('the relevance judge', () => {
    const repo = 'github.com/paper/shop';
    const secret = 'a-task-that-nobody-may-keep';
    const body = { ...audience(repo), text: `Fix ${secret}, see https://github.com/paper/shop/issues/7` };
    const naming = (...irrelevant: string[]) => ({ text: JSON.stringify({ irrelevant }) });
    const setting = (name: string, value: string | number) =>
      service.api.call(changeSetting, { body: { repos: 'github.com/paper/*', name, value } });

    beforeAll(async () => {
      await setting('preset', 'paper');
      await setting('tools.relevanceDeadlineMs', 30_000);
      await send(repo, [taskCalling(['Agent'])]);
    });

    it('masks what the model names, charges the task, and keeps nothing of its text', async () => {
      model.play([naming('Workflow', 'Bash', 'Agent', secret)]);
      const part = taskCalling(['Bash'], { masked: ['Workflow'] });
      const task = taskIdOf(part.task);
      const policy = await service.api.call(resolvePolicy, { body: { ...body, task } });
      expect(policy.maskedTools).toEqual(['Workflow']);
      expect(policy.version).not.toBe((await policyOf(repo)).version);
      expect(model.requests[0].text).toContain(secret);
      expect(model.requests[0].text).not.toContain('issues/7');

      await send(repo, [part]);
      const charge = await until(
        'the call is charged',
        async () => (await service.api.call(getTaskCost, { params: { id: task } })).ownCalls[0],
      );
      expect(charge).toMatchObject({ purpose: 'judge-relevance', model: 'claude-haiku-4-5' });
      expect(charge.usd).toBeGreaterThan(0);
      expect(service.logs().join('\n')).not.toContain(secret);
      const stored = await storedBytes(service);
      expect(stored.includes('judge-relevance')).toBe(true);
      expect(stored.includes(secret)).toBe(false);
    });

    it('is not asked in interactive mode, or where it is off', async () => {
      model.play([]);
      await service.api.call(resolvePolicy, { body: { ...body, mode: 'interactive' } });
      await service.api.call(resolvePolicy, { body: { ...body, repo: 'github.com/acme/shop' } });
      expect(model.requests).toEqual([]);
    });

    it('answers an adapter only for the repositories of its token, over NATS too', async () => {
      const { token } = await service.api.call(issueToken, { body: { actor: 'fleet', repos: [repo] } });
      const other = { ...body, repo: 'github.com/paper/other' };
      await expect(new ApiClient(service.url, token).call(resolvePolicy, { body: other })).rejects.toMatchObject({
        status: 403,
      });
      if (!service.servers) return;

      const nats = await connect({ servers: service.servers.env.ECONOMIZER_NATS_URL });
      const ask = async (actor: string, question: unknown) =>
        (await nats.request(subjects.judge('relevance', actor), JSON.stringify(question), { timeout: 60_000 })).json();
      model.play([naming('Workflow')]);
      const answers = [
        await ask('fleet', body),
        await ask('fleet', other),
        await ask('nobody', body),
        await ask('fleet', { repo }),
      ];
      await nats.close();
      expect(answers).toMatchObject([{ maskedTools: ['Workflow'] }, { status: 403 }, { status: 401 }, { status: 400 }]);
    });

    it('keeps every tool when the model errs, talks nonsense or hangs', async () => {
      const plain = await policyOf(repo);
      expect(plain).toMatchObject({ maskedTools: [], relevanceJudge: true });
      for (const reply of [
        { status: 429 },
        { status: 500 },
        { malformed: true },
        { text: 'Workflow' },
        { hang: true },
      ]) {
        if ('hang' in reply) await setting('tools.relevanceDeadlineMs', 200);
        model.play(() => reply);
        expect(await service.api.call(resolvePolicy, { body })).toEqual(plain);
      }
    });
  });
});

/** The embedded database's files, or MongoDB's documents, which its files hold compressed. */
async function storedBytes({ servers, dataFolder }: Service): Promise<Buffer> {
  if (!servers) {
    const files = readdirSync(dataFolder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return Buffer.concat(files.map((file) => readFileSync(join(file.parentPath, file.name))));
  }
  const client = await MongoClient.connect(servers.env.ECONOMIZER_MONGODB_URL, { runtimeAdapters: { os } });
  const documents = await Promise.all((await client.db().collections()).map((each) => each.find().toArray()));
  await client.close();
  return Buffer.concat(documents.flat().map((document) => BSON.serialize(document)));
}
