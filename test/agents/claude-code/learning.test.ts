import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { issueToken } from '@economizer/contracts/api/admin';
import { getSavings } from '@economizer/contracts/api/savings';
import { type ScriptedModel, startModel } from '../../harness/model/server';
import { describeBothWays } from '../../harness/service';
import { until } from '../../harness/until';
import { failing, redirectText, timesIn } from '../suite/behaviours';
import { tokensOf, useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { claude } from './driver';

const judged = (text: string) =>
  JSON.stringify(
    text.includes('irrelevant')
      ? { irrelevant: ['ScheduleWakeup'] }
      : { reason: 'The same listing fails.', stuck: true, confidence: 0.9 },
  );

describeBothWays('real Claude Code and the real service', (kind) => {
  let judge: ScriptedModel;
  beforeAll(async () => void (judge = await startModel(({ body }) => ({ text: judged(JSON.stringify(body)) }))));
  afterAll(() => judge.stop());
  const stage = useStage(claude, kind, () => ({ ECONOMIZER_MODEL: 'any', ECONOMIZER_MODEL_URL: `${judge.url}/v1` }));

  /** A fleet with a token of its own. In the cluster, its traces and questions go over NATS. */
  async function fleet(): Promise<Record<string, string>> {
    const { api, servers } = stage.service;
    const { token } = await api.call(issueToken, { body: { trusted: true } });
    return { ECONOMIZER_TOKEN: token, ...(servers && { ECONOMIZER_NATS_URL: servers.env.ECONOMIZER_NATS_URL }) };
  }
  const postsOf = ({ line }: World) => line.exchanges.filter(({ body }) => body).length;
  const counted = ({ repo }: World, tasks: number) =>
    until(`${tasks} tasks are counted`, async () => {
      const savings = await stage.service.api.call(getSavings, { query: { repos: repo } });
      return savings.tasks === tasks && savings;
    });

  it('learn a fact and a mask within 8 runs, and lose no trace while the service is stopped', async () => {
    const world = await stage.world();
    writeFileSync(join(world.folder, 'Makefile'), 'test:\n\t@true\n');
    const script = (run: number) => [
      { calls: [claude.shell('pytest'), { name: 'Read', input: { file_path: join(world.folder, 'Makefile') } }] },
      { calls: [claude.write(join(world.folder, `part${run}.py`), 'x = 1\n'), claude.shell('make test')] },
    ];
    // A machine may well have pytest; this folder's stands for one that has not.
    writeFileSync(join(world.top, 'pytest'), '#!/bin/sh\necho "bash: pytest: command not found" >&2; exit 127\n', {
      mode: 0o755,
    });
    writeFileSync(join(world.top, 'make'), '#!/bin/sh\necho "3 passed"\n', { mode: 0o755 });
    const env = { ...(await fleet()), PATH: `${world.top}:${world.env.PATH}` };

    let runs = 0;
    let plain = 0;
    for (
      let policy = await stage.policy(world);
      policy.skills.length * policy.maskedTools.length === 0;
      policy = await stage.policy(world)
    ) {
      expect(++runs).toBeLessThanOrEqual(8);
      world.play(script(runs));
      expect(await world.run(claude.headless(`Mend part ${runs}.`), { env })).toEqual({
        code: 0,
        signal: null,
        stdout: 'Done.\n',
        stderr: '',
      });
      plain ||= tokensOf(world.requests()[0]);
      await counted(world, runs);
    }

    world.play();
    await world.run(claude.headless('Mend the next part.'), { env });
    const [first] = world.requests();
    expect(1 - tokensOf(first) / plain).toBeGreaterThanOrEqual(0.55);
    expect(first.text).toMatch(/Facts observed.*\n.*pytest/);
    console.info(`After ${runs} runs the first request has ${tokensOf(first)} tokens instead of ${plain}.`);

    const before = await counted(world, runs + 1);
    expect(postsOf(world) > 0).toBe(kind === 'embedded');
    await stage.service.pause();
    world.play();
    const { code, stdout } = await world.run(claude.headless('Mend the last part.'), {
      env: { ...env, ECONOMIZER_FLUSH_MS: '100' },
    });
    expect({ code, stdout, tools: world.requests()[0].tools }).toEqual({
      code: 0,
      stdout: 'Done.\n',
      tools: first.tools,
    });
    await stage.service.resume();
    const after = await counted(world, runs + 2);
    expect(after.tokens.cacheRead - before.tokens.cacheRead).toBe(world.billed().cacheRead);
  }, 240_000);

  it("ask both judges, and the relevance judge sees no key of the task's", async () => {
    const world = await stage.world();
    const key = `ghp_${'a1B2c3'.repeat(6)}`;
    await stage.set('tools.relevanceJudge', true, world.repo);
    await stage.set('tools.priorWeight', 0, world.repo);
    await stage.set('tools.relevanceDeadlineMs', 15_000, world.repo);
    await until('the judge is on', async () => (await stage.policy(world)).relevanceJudge);
    judge.requests.length = 0;
    // A model takes far longer over a turn than the judge over a verdict; a script must be made to.
    const turn = () => ({ calls: [claude.shell(`sleep 0.2; ${failing}`)] });
    world.play(Array(40).fill(turn));
    const { code, stderr } = await world.run(claude.headless(`List with ${key}.`), { env: await fleet() });

    const last = world.requests().at(-1)!;
    expect([last.tools.includes('ScheduleWakeup'), last.tools.includes('ReportFindings')]).toEqual([false, true]);
    expect([code, timesIn(last.text, redirectText)]).toEqual([75, 1]);
    expect(stderr).toContain('The judge: The same listing fails.');
    expect(judge.requests.map(({ text }) => text).join()).toContain('List with [redacted]');
    expect(postsOf(world) > 0).toBe(kind === 'embedded');
  });

  it("take a trace under the admin's token, which NATS does not know", async () => {
    const world = await stage.world();
    const env = { ...(await fleet()), ECONOMIZER_TOKEN: stage.service.token };
    expect(await world.run(claude.headless('Mend it.'), { env })).toMatchObject({ code: 0, stderr: '' });
    expect((await counted(world, 1)).tokens.output).toBe(world.billed().output);
  });
});
