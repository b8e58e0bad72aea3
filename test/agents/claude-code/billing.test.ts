import { getSavings } from '@economizer/contracts/api/savings';
import { join } from 'node:path';
import { getSavings } from '@economizer/contracts/api/savings';
import { digestOf } from '@economizer/traces/digest/digest';
import { until } from '../../harness/until';
import { useStage } from '../suite/stage';
import { filesBelow } from '../suite/world';
import { claude } from './driver';

describe('how Claude Code is paid for', () => {
  const stage = useStage(claude);

  it.each([
    ['subscription', { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-dummy' }],
    ['metered', {}],
  ])('is %s, live and imported, with the cost that it reports', async (billing, env) => {
    const world = await stage.world();
    world.play([{ calls: [claude.shell('true')] }, { text: 'Done.' }]);
    const { stdout } = await world.run([...claude.headless('Go.'), '--output-format', 'json'], { env });

    const [imported] = JSON.parse((await world.economizer('import', '--dry-run')).stdout).parts;
    for (const part of [world.line.tasks()[0], imported]) {
      const task = digestOf(part, { id: 'a', trusted: true });
      expect([task.billing, task.turns[0]?.effort]).toEqual([billing, expect.any(String)]);
      const reported = task.turns.reduce((sum, { reportedUsd = 0 }) => sum + reportedUsd, 0);
      expect(reported).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 9);
    }
  });

  it('costs what it reports, on its default model with fast mode, a region and an advisor', async () => {
    const world = await stage.world();
    const usage = { input: 10_000, cacheRead: 30_000, cacheWrite: 4_000, cacheWrite1h: 2_000, output: 1_000 };
    const tokens = (input_tokens: number, output_tokens: number) => ({
      ...{ input_tokens, output_tokens },
      ...{ cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
    });
    const iterations = [
      { type: 'message', ...tokens(4_000, 200) },
      { type: 'advisor_message', model: 'claude-fable-5-2', ...tokens(100_000, 5_000) },
      { type: 'message', ...tokens(6_000, 800) },
    ];
    const calls = [claude.shell('true')];
    world.play([
      { calls, usage },
      { calls, usage, usageFields: { speed: 'fast' } },
      { calls, usage, usageFields: { inference_geo: 'us' } },
      { calls, usage, usageFields: { iterations } },
      { text: 'Done.', usage, usageFields: { speed: 'fast', inference_geo: 'us', iterations } },
    ]);
    const { stdout } = await world.run([...claude.headless('Go.'), '--output-format', 'json']);

    const summary = () => stage.service.api.call(getSavings, { query: { repos: world.repo } });
    await until('the task is booked', async () => (await summary()).tasks === 1);
    const costUsd = expect.closeTo(JSON.parse(stdout).total_cost_usd, 6);
    expect(await summary()).toMatchObject({ costUsd, requests: 7, reportedUsd: 0, unpriced: [], notes: [] });
  });

  it('counts once what a fork copies, though the fork is imported alone and its original was captured live', async () => {
    const world = await stage.world();
    world.play([{ text: 'Done.' }, { text: 'Done again.' }]);
    await world.run(claude.headless('Go.'));
    const { stdout } = await world.alone([...claude.resume!('Again.'), '--fork-session', '--output-format', 'json']);
    const fork = Object.keys(filesBelow(world.home)).find((file) =>
      file.endsWith(`${JSON.parse(stdout).session_id}.jsonl`),
    );

    expect(await world.economizer('import', join(world.home, fork!), '--wait')).toMatchObject({ code: 0 });
    const { tasks, tokens } = await stage.service.api.call(getSavings, { query: { repos: world.repo } });
    expect([tasks, tokens.output]).toEqual([2, world.billed().output]);
  });
});
