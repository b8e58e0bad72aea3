import { launcherVariable } from '@economizer/adapter/install/launcher';
import { setBudget } from '@economizer/contracts/api/budgets';
import { capText, reachCap } from '../budgets/cap';
import { until } from '../harness/until';
import { claude } from './claude-code/driver';
import { worldWith } from './claude-code/levers';
import { codex } from './codex/driver';
import { copilot } from './copilot/driver';
import { gemini } from './gemini/driver';
import { opencode } from './opencode/driver';
import { pi } from './pi/driver';
import { useStage } from './suite/stage';
import { statusIn } from './suite/status';

describe('a cap that is reached', () => {
  const stage = useStage(claude);

  it.each([
    { driver: claude, code: 137 },
    { driver: codex, code: 137 },
    { driver: gemini, code: 137 },
    { driver: copilot, code: 1 },
    { driver: opencode, code: 75 },
    { driver: pi, code: 75 },
  ])('refuses $driver.agent: exit 75 under run, and $code under installed hooks', async ({ driver, code }) => {
    const world = await stage.world({ driver });
    await reachCap(stage.service.api, world.repo);
    const args = driver.headless('Mend the parser.').filter((arg) => arg !== '--silent');
    const reason = expect.stringContaining(capText(world.repo));
    expect(await world.run(args)).toMatchObject({ code: 75, stdout: '', stderr: reason });

    await world.economizer('install', driver.agent);
    await driver.setUp?.(world);
    // As CI runs it: from a shell, with its output in a pipe.
    const script = `set -o pipefail; "$0" "$@" 2>&1 | cat`;
    expect(await world.start('bash', ['-c', script, driver.program, ...args])).toMatchObject({ code, stdout: reason });
    expect([world.model.requests, world.line.tasks()]).toEqual([[], []]);

    await stage.service.api.call(setBudget, { body: { repos: world.repo, monthlyUsd: 1_000 } });
    expect(await world.alone(args)).toMatchObject({ code: 0 });
    expect(world.requests()).toHaveLength(1);
  });

  it.each(['run', 'install'] as const)('is told to a person under %s, who goes on working', async (way) => {
    const world = await worldWith(stage, way, {}, 'interactive');
    await reachCap(stage.service.api, world.repo);
    world.play([{ text: 'All mended.' }]);
    await world.converse(async (terminal) => {
      await terminal.submit('Mend it.');
      await terminal.shows('The monthly cap for');
      await terminal.shows('All mended.');
    });
    expect(JSON.stringify(world.model.requests)).not.toContain('monthly cap');
    expect((await statusIn(world)).notices).toEqual([expect.stringContaining(capText(world.repo))]);
  });

  it('is told to a person in whose conversation it is reached', async () => {
    const world = await worldWith(stage, 'run', {}, 'interactive');
    world.env.ECONOMIZER_REFRESH_MS = '200';
    world.play([{ text: 'All mended.' }, { text: 'All tested.' }]);
    await world.converse(async (terminal) => {
      await terminal.submit('Mend it.');
      await terminal.shows('All mended.');
      await reachCap(stage.service.api, world.repo);
      await until('the adapter has heard', () =>
        world.line.exchanges.some(({ answer }) => answer?.includes('reached.')),
      );
      await terminal.submit('Test it.');
      await terminal.shows('The monthly cap for');
      await terminal.shows('All tested.');
    });
  });

  it('under installed hooks refuses an agent that an SDK drives only in CI, since an editor may be driving it', async () => {
    const world = await worldWith(stage, 'install', {});
    await reachCap(stage.service.api, world.repo);
    const env = { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' };
    expect(await world.ask(undefined, { env })).toMatchObject({ code: 0 });
    expect(await world.ask(undefined, { env: { ...env, CI: 'true' } })).toMatchObject({ signal: 'SIGKILL' });
    expect(world.requests()).toHaveLength(1);
  });

  it.each([
    { driver: claude, args: ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'] },
    { driver: pi, args: ['--mode', 'rpc'] },
  ])("lets an editor start $driver.agent through the launcher on a person's PATH", async ({ driver, args }) => {
    const world = await stage.world({ driver });
    await reachCap(stage.service.api, world.repo);
    const env = { [launcherVariable]: '1' };
    expect(await world.run(args, { env })).toMatchObject({ code: 0 });
    expect(await world.run(args, { env: { ...env, CI: 'true' } })).toMatchObject({ code: 75 });
    expect(await world.run(args)).toMatchObject({ code: 75 });
    expect(await world.run(driver.headless('Mend the parser.'), { env })).toMatchObject({ code: 75 });
  });

  it('does not hold a run for long where the service hangs, and a cached policy has the cap', async () => {
    const world = await stage.world({ driver: pi });
    await reachCap(stage.service.api, world.repo);
    const args = pi.headless('Mend the parser.');
    expect(await world.run(args)).toMatchObject({ code: 75 });
    world.line.fault = 'hang';
    const env = { ECONOMIZER_DEADLINE_MS: '100', ECONOMIZER_FLUSH_MS: '0' };
    expect(await world.run(args, { env })).toMatchObject({ code: 0 });
    expect(world.requests()).toHaveLength(1);
  });
});
