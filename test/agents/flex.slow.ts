// The agents in which code of ours asks for the tier.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../harness/until';
import { gemini } from './gemini/driver';
import { pi } from './pi/driver';
import { bothAre, isFlex, noCapacity, noFlex, threeSteps, tiersIn, wholeLog } from './suite/flex';
import { assignmentIn, drawControls, serve } from './suite/levers';
import { opencodeOnOpenAi, piOnOpenAi } from './suite/providers';
import { useStage } from './suite/stage';

const stage = useStage(pi);

describe.each([
  ['opencode', 'run', opencodeOnOpenAi],
  ['opencode', 'alone', opencodeOnOpenAi],
  ['pi', 'run', piOnOpenAi],
  ['pi', 'alone', piOnOpenAi],
  ['gemini', 'run', gemini],
] as const)('flex on %s through %s', (agent, how, driver) => {
  it('falls back when refused or slow, remembers a model without the tier, and leaves a control alone', async () => {
    const world = await stage.world({ driver });
    if (how === 'alone') await world.economizer('install', agent);
    await serve(stage, world, { flex: '5s' });
    let tasks = 0;
    const finishes = async (...script: [refusal?: object, after?: number]) => {
      rmSync(join(world.folder, 'log'), { force: true });
      world.play(threeSteps(driver, ...script));
      expect(await world[how](driver.headless('Mend it.'))).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('Done.'),
      });
      expect(readFileSync(join(world.folder, 'log'), 'utf8')).toBe(wholeLog);
      await until('the task arrives', () => world.line.tasks()[tasks]?.end).then(() => tasks++);
      return tiersIn(world);
    };

    expect(await finishes(noCapacity, 2)).toEqual(bothAre(true, true, false, false));
    expect(world.requests()).toHaveLength(5);
    if (how === 'alone') return;
    expect(await finishes({ hang: true }, 3)).toEqual(bothAre(true, true, true, false));
    await finishes(noFlex);
    expect(isFlex(world.requests()[0])).toBe(true);
    await finishes();
    expect(world.requests().some(isFlex)).toBe(false);
    rmSync(join(world.env.ECONOMIZER_HOME, 'refused'), { recursive: true });
    drawControls(world);
    expect([await finishes(), assignmentIn(world).arm]).toEqual([bothAre(false, false, false, false), 'control']);
  }, 240_000);
});

it('is reported as not applied on another provider', async () => {
  const world = await stage.world();
  await serve(stage, world, { flex: true });
  await world.run(pi.headless('Mend it.'));
  expect([world.requests().some(isFlex), assignmentIn(world).skipped]).toEqual([false, { flex: 'unsupported' }]);
});

it('stays out of the commands that Gemini CLI runs', async () => {
  const world = await stage.world({ driver: gemini });
  await serve(stage, world, { flex: true });
  world.play([{ calls: [gemini.shell('echo "[$NODE_OPTIONS]" > log')] }]);
  await world.run(gemini.headless('Mend it.'), { env: { NODE_OPTIONS: '--no-deprecation' } });
  expect(world.requests().map(isFlex)).toEqual([true, true]);
  expect(readFileSync(join(world.folder, 'log'), 'utf8')).not.toContain('import');
});
