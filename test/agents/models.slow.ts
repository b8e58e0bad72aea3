// `model`, `effort` and `subagent-model` on the agents that have many providers, and on Gemini CLI.
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { explainPolicy } from '@economizer/contracts/api/policy';
import { cliPath } from '../harness/cli';
import type { ModelRequest } from '../harness/model/protocol';
import { until } from '../harness/until';
import { copilot } from './copilot/driver';
import { gemini } from './gemini/driver';
import { assignmentIn, drawControls, effortOf, serve } from './suite/levers';
import { geminiByDefault, opencodeByDefault, opencodeOnOpenAi, piByDefault } from './suite/providers';
import { eventsOf, usageOf, useStage } from './suite/stage';
import { inTerminal } from './suite/terminal';
import type { World } from './suite/world';

const stage = useStage(gemini);
const modelsOf = (world: World) => world.requests().map(({ model }) => model);

/** Runs one task to its end, and gives its trace. */
async function work(world: World, how: 'run' | 'alone', args: string[]) {
  const before = world.line.tasks().length;
  expect(await world[how](args)).toMatchObject({ code: 0, stdout: expect.stringContaining('Done.') });
  await until('the task arrives', () => world.line.tasks()[before]?.end);
  return world.line.tasks()[before];
}

describe.each([
  ['opencode', opencodeByDefault, 'small', 'claude-haiku-5-5', 'claude-sonnet-4-6', 'anthropic/claude-sonnet-4-6'],
  ['pi', piByDefault, 'medium', 'claude-sonnet-4-6', 'claude-opus-4-7', 'anthropic/claude-opus-4-7'],
  ['gemini', geminiByDefault, 'medium', 'gemini-3.8-flash', 'gemini-3.1-pro-preview-customtools', 'pro'],
])('model on %s', (_, driver, size, ours, own, chosen) => {
  const headless = driver.headless('Mend it.');

  it("acts beside lean, also when resumed, and leaves the user's choice and a control alone", async () => {
    const world = await stage.world({ driver });
    await stage.set('preset', 'lean', world.repo);
    await serve(stage, world, { model: size });
    const task = await work(world, 'run', headless);
    expect(eventsOf(task, 'request').filter(({ subagent }) => !subagent)).toMatchObject([{ model: ours }]);
    await work(world, 'run', driver.resume('Go on.'));
    await work(world, 'run', [...headless, '--model', chosen]);
    expect(assignmentIn(world).skipped).toMatchObject({ model: 'chosen-by-user' });
    drawControls(world);
    await work(world, 'run', headless);
    expect(modelsOf(world)).toEqual([ours, ours, own, own]);
  }, 240_000);

  it("goes on with the agent's own where ours is refused, as one task, and remembers that", async () => {
    const world = await stage.world({ driver });
    await serve(stage, world, { model: size });
    world.play(({ model }) => (model === ours ? { status: 404 } : { text: 'Done.' }));
    await work(world, 'run', headless);
    expect([[...new Set(modelsOf(world))], world.line.tasks().length]).toEqual([[ours, own], 1]);
    expect(world.requests().at(-1)!.text).toContain('Mend it.');

    world.play();
    await work(world, 'run', headless);
    expect([modelsOf(world), assignmentIn(world).skipped]).toEqual([[own], { model: 'unsupported' }]);
  }, 240_000);
});

it('says where an agent cannot take them', async () => {
  const world = await stage.world({ driver: piByDefault });
  await world.economizer('install', 'pi');
  await stage.set('levers.subagent-model', 'on', world.repo);
  await serve(stage, world, { model: 'small' });
  await work(world, 'alone', piByDefault.headless('Mend it.'));
  expect([modelsOf(world), assignmentIn(world).skipped]).toEqual([['claude-opus-4-7'], { model: 'unsupported' }]);
  const query = { repo: world.repo, agent: 'copilot', mode: 'headless' } as const;
  expect((await stage.service.api.call(explainPolicy, { query })).levers).toMatchObject({
    model: 'copilot has no switch for it.',
    'subagent-model': 'copilot has no switch for it.',
  });
});

it.each([
  ['opencode', 'run', opencodeOnOpenAi, 'medium', ['--variant', 'high']],
  ['opencode', 'alone', opencodeByDefault, undefined, ['--variant', 'high']],
  ['pi', 'alone', piByDefault, 'medium', ['--thinking', 'high']],
  ['gemini', 'run', gemini, 'high', undefined],
] as const)(
  "effort on %s through %s leaves the user's choice and a control alone",
  async (agent, how, driver, own, chosen) => {
    const world = await stage.world({ driver });
    if (how === 'alone') await world.economizer('install', agent);
    await serve(stage, world, { effort: 'low' });
    const headless = driver.headless('Mend it.');
    world.play([{ calls: [driver.shell('true')] }]);
    const { task, events } = await work(world, how, headless);
    expect(task.assignment!.applied.values).toEqual({ effort: { set: 'low', otherwise: own ?? 'default' } });
    expect(events.filter((event) => event.type === 'request' && !event.subagent)).toMatchObject([
      { effort: 'low' },
      { effort: 'low' },
    ]);

    const modelConfig = { generateContentConfig: { thinkingConfig: { thinkingLevel: 'HIGH' } } };
    const project = join(world.folder, '.gemini/settings.json');
    writeWhole(
      project,
      JSON.stringify({ modelConfigs: { customOverrides: [{ match: { model: 'chat-base-3' }, modelConfig }] } }),
    );
    await work(world, how, [...headless, ...(chosen ?? [])]);
    expect(assignmentIn(world).skipped).toEqual({ effort: 'chosen-by-user' });
    writeWhole(project, '{}');
    drawControls(world);
    await work(world, how, headless);
    expect(world.requests().map(effortOf)).toEqual(['low', 'low', 'high', own]);
  },
  240_000,
);

it('effort on Gemini CLI sends a request again as it was if the level is refused', async () => {
  const world = await stage.world();
  await serve(stage, world, { effort: 'medium' });
  const error = { error: { code: 400, message: 'Thinking level MEDIUM is not supported for this model.' } };
  world.play([{ status: 400, error }, { calls: [gemini.shell('true')] }]);
  await work(world, 'run', gemini.headless('Mend it.'));
  expect(world.requests().map(effortOf)).toEqual(['medium', 'high', 'high']);
  expect(assignmentIn(world).skipped).toEqual({ effort: 'unsupported' });
});

type Terminal = ReturnType<typeof inTerminal>;

describe("effort in a terminal is shown, and ends at the person's choice, which is recorded", () => {
  async function converse(
    world: World,
    command: string[],
    choose: (terminal: Terminal) => Promise<unknown>,
    open?: typeof choose,
  ) {
    await serve(stage, world, { effort: 'low' }, 'interactive');
    const terminal = inTerminal(world, command);
    try {
      await open?.(terminal);
      await terminal.shows('effort (low)');
      await until('the task arrives', () => world.line.tasks()[0]?.end);
      expect(assignmentIn(world).overridden).toBeUndefined();
      await choose(terminal);
      await terminal.submit('Now the lexer.');
      await until('the next arrives', () => world.line.tasks()[1]?.end);
    } finally {
      await terminal.stop();
    }
    expect(assignmentIn(world).overridden).toEqual(['effort']);
    return world.requests().map(effortOf);
  }

  it('on an installed pi', async () => {
    const world = await stage.world({ driver: piByDefault });
    await world.economizer('install', 'pi');
    const efforts = await converse(world, ['pi', 'Mend it.'], (terminal) => {
      terminal.press('\x1b[Z');
      return terminal.shows('Thinking level: high');
    });
    expect(efforts).toEqual(['low', 'high']);
  });

  it('on an installed OpenCode', async () => {
    const world = await stage.world({ driver: opencodeByDefault });
    await world.economizer('install', 'opencode');
    // Ctrl-T goes to the next variant.
    const efforts = await converse(
      world,
      ['opencode', '--model=anthropic/claude-sonnet-4-6', '--prompt', 'Mend it.'],
      async ({ press }) => press('\x14\x14\x14'),
    );
    expect(efforts).toEqual(['low', 'high']);
  });

  it('on Copilot CLI through run', async () => {
    const world = await stage.world({ driver: copilot });
    world.env.COPILOT_MODEL = 'gpt-5.4';
    const command = [process.execPath, cliPath, 'run', '--', 'copilot', '-i', 'Mend it.'];
    const efforts = await converse(
      world,
      command,
      async (terminal) => {
        await terminal.submit('/model');
        await terminal.shows('rescan providers');
        await terminal.shows('Low');
        terminal.press('\x1b[C');
        await terminal.shows('Medium');
        terminal.press('\r');
        await terminal.shows('Model changed');
      },
      (terminal) => terminal.shows('Do you trust the files in this folder?').then(() => terminal.press('\r')),
    );
    expect(efforts).toEqual(['low', 'medium']);
  });
});

describe('subagent-model on OpenCode', () => {
  const [ours, own] = ['claude-haiku-5-5', 'claude-sonnet-4-6'];
  const headless = opencodeByDefault.headless('Mend it.');
  const spawn = (subagent_type: string) => [
    { calls: [{ name: 'task', input: { subagent_type, description: 'Look', prompt: 'Look around.' } }] },
    { text: 'Seen.' },
  ];
  const configure = (world: World, config: object) =>
    writeWhole(join(world.folder, 'opencode.json'), JSON.stringify(config));

  it.each(['run', 'alone'] as const)(
    'through %s, lean moves only the read-only type, and bills it as sent',
    async (how) => {
      const world = await stage.world({ driver: opencodeByDefault });
      if (how === 'alone') await world.economizer('install', 'opencode');
      await stage.set('levers.tools', 'off', world.repo);
      await stage.set('preset', 'lean', world.repo);
      await until('it is served', async () => (await stage.policy(world)).values['subagent-model']);
      world.play([...spawn('explore'), ...spawn('general')]);
      const task = await work(world, how, headless);
      expect(modelsOf(world)).toEqual([own, ours, own, own, own]);
      expect(eventsOf(task, 'request').filter(({ subagent }) => subagent?.startsWith('ses'))).toMatchObject([
        { model: ours },
        { model: own },
      ]);
      expect(usageOf(task)).toEqual(world.model.billed());
    },
    240_000,
  );

  it("keeps a model that the definition names, and to the organisation's list", async () => {
    const world = await stage.world({ driver: opencodeByDefault });
    await serve(stage, world, { 'subagent-model': 'all' });
    const provider = { anthropic: { whitelist: [own, 'claude-haiku-4-5'] } };
    configure(world, { provider, agent: { explore: { model: `anthropic/${own}` } } });
    world.play([...spawn('explore'), ...spawn('general')]);
    await work(world, 'run', headless);
    expect(modelsOf(world)).toEqual([own, own, own, 'claude-haiku-4-5', own]);
  });

  it('has a refused subagent started again on its own model, and later takes the next best', async () => {
    const world = await stage.world({ driver: opencodeByDefault });
    await serve(stage, world, { 'subagent-model': true });
    const [explore, seen] = spawn('explore');
    const again = ({ text }: ModelRequest) => (text.includes('Make the same call again') ? explore : {});
    world.play([explore, { status: 404 }, again, seen]);
    await work(world, 'run', headless);
    expect([modelsOf(world), assignmentIn(world).skipped]).toEqual([
      [own, ours, own, own, own],
      { 'subagent-model': 'unsupported' },
    ]);
    world.play(spawn('explore'));
    await work(world, 'run', headless);
    expect(modelsOf(world)).toEqual([own, 'claude-haiku-4-5', own]);
  }, 240_000);
});
