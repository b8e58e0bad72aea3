import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { describeManaged } from '../suite/managed';
import { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { mockClock } from './clock';
import { claude, delegate } from './driver';
import { expectSamePrefix, growing, kindsOf, turns, waitsForGo, worldWith } from './levers';
import { policies, underPolicy } from './policies';

const ceilings = { model: 'medium', effort: 'low' };
const familyOf = ({ model }: ModelRequest) => model.split('-')[1];
const familiesOf = (world: Pick<World, 'requests'>) => world.requests().map(familyOf).join(' ');
const choicesOf = (world: Pick<World, 'requests'>) =>
  world.requests().map((request) => `${familyOf(request)} ${request.body.output_config?.effort}`);
const spawn = (subagent_type: string, model?: string) => [
  { calls: [{ ...delegate, input: { ...delegate.input, subagent_type, model } }] },
  { text: 'Seen.' },
];

describeManaged('models and effort in Claude Code', () => {
  const stage = useStage(claude);

  it.each(['run', 'managed'] as const)("under %s, the person's choice wins at any moment", async (way) => {
    const world = await worldWith(stage, way, ceilings, 'interactive');
    await world.converse(async (terminal) => {
      await terminal.submit('Mend the parser.');
      await world.assignment();
      await terminal.shows('effort low (/effort to change)');
      await terminal.submit('/effort medium');
      await terminal.shows('Set effort level to medium');
      await terminal.submit('Now the lexer.');
      expect((await world.assignment(2)).overridden).toEqual(['effort']);
      await terminal.submit('/clear');
      await terminal.submit('Start afresh.');
      await world.assignment(3);
      await terminal.submit('/model opus');
      // Claude Code asks before it leaves the model that a flag has set.
      if (way === 'run') await terminal.shows('Switch model?').then(() => terminal.press('\r'));
      await terminal.shows('Set model to');
      await terminal.submit('Now the printer.');
      await world.assignment(4);
    });
    expect(choicesOf(world)).toEqual(['sonnet low', 'sonnet medium', 'sonnet medium', 'opus medium']);
    const { overridden, applied } = await world.assignment(4);
    expect([overridden!.at(-1), applied.values]).toEqual(['model', {}]);
  });

  it.each(['run', 'install'] as const)("under %s, leaves the person's flags, and raises nothing", async (way) => {
    const world = await worldWith(stage, way, ceilings);
    await world.ask(['--model=opus', '--effort=medium', ...claude.headless('Mend it.')]);
    expect((await world.assignment()).skipped).toEqual({ model: 'chosen-by-user', effort: 'chosen-by-user' });

    await stage.set('effort.value', 'high', world.repo);
    await until('it is served', async () => (await stage.policy(world)).values.effort === 'high');
    await world.ask();
    expect((await world.assignment(2)).skipped).toEqual({ effort: 'no-effect' });
    expect(choicesOf(world)).toEqual(['opus medium', 'sonnet medium']);
  });

  it.each(['run', 'install'] as const)(
    "under %s, goes on with the agent's own model if ours is refused",
    async (way) => {
      const world = await worldWith(stage, way, { model: 'medium' });
      const own = turns(growing(50));
      world.play((request) => (familyOf(request) === 'sonnet' ? { status: 404 } : own(request)));
      expect(await world.ask()).toMatchObject({ code: 0, stdout: 'Done.\n' });
      expect(familiesOf(world)).toMatch(/^(sonnet )+opus opus$/);
      expect(await world.assignment()).toMatchObject({ skipped: { model: 'unsupported' }, applied: { values: {} } });
    },
  );

  it("never leaves the organisation's list of models", async () => {
    const world = await worldWith(stage, 'run', { model: 'medium', 'subagent-model': 'all' });
    underPolicy(world, { availableModels: ['opus'] });
    world.play(spawn('Explore'));
    expect(await world.ask()).toMatchObject({ code: 0 });
    expect(familiesOf(world)).toBe('opus opus opus');
    expect((await world.assignment()).skipped).toEqual({ model: 'unsupported', 'subagent-model': 'unsupported' });
  });

  it.each([
    ['run', 'sonnet low'],
    ['install', 'opus low'],
  ] as const)("under %s beside lean, keeps the conversation's own cache warm", async (way, ofSummary) => {
    const world = await worldWith(stage, way, { ...ceilings, idle: 'warm=3,cap=60', compaction: '200k' });
    const clock = mockClock(world);
    world.play(turns([...growing(50), waitsForGo, ...growing(205)]));
    const running = world.ask();
    await until('the command is called', () => kindsOf(world) === 'tt');
    await clock.toNextTimer();
    await until('the keep-alive comes', () => kindsOf(world) === 'ttk');
    writeFileSync(join(world.folder, 'go'), '');
    await running;
    expectSamePrefix(world.requests()[1], world.requests()[2]);
    expect(choicesOf(world)).toEqual([...Array(4).fill('sonnet low'), ofSummary, 'sonnet low']);
    await world.assignment();
    const models = (requests: { model: string }[]) => requests.map(({ model }) => model).sort();
    expect(models(world.traced('request'))).toEqual(models(world.requests()));
  });

  it('where no mod may run, flags still set both', async () => {
    const world = await worldWith(stage, 'run', ceilings);
    underPolicy(world, policies.noPersonalHooks);
    await world.ask();
    expect([choicesOf(world), (await world.assignment()).skipped]).toEqual([['sonnet low'], undefined]);
  });

  it.each(['run', 'managed'] as const)('under %s, moves only read-only subagents that name no model', async (way) => {
    const world = await worldWith(stage, way, { 'subagent-model': 'read-only' });
    mkdirSync(join(world.folder, '.claude/agents'), { recursive: true });
    writeFileSync(
      join(world.folder, '.claude/agents/plan.md'),
      '---\nname: Plan\ndescription: Plans.\nmodel: opus\n---\nPlan.',
    );
    world.play([...spawn('Explore'), ...spawn('Explore', 'opus'), ...spawn('Plan'), ...spawn('general-purpose')]);
    await world.ask();
    expect(familiesOf(world)).toBe(`opus sonnet${' opus'.repeat(7)}`);
  });

  it("finishes a subagent on its parent's model if ours is refused, and moves no more", async () => {
    const world = await worldWith(stage, 'run', { 'subagent-model': 'read-only' });
    const [explore, seen] = spawn('Explore');
    const own = turns([explore, ...growing(20), seen, explore, seen]);
    world.play((request) => (familyOf(request) === 'sonnet' ? { status: 404 } : own(request)));
    expect(await world.ask()).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(familiesOf(world)).toMatch(/^opus( sonnet)+( opus){5}$/);
    expect(world.requests().at(-1)!.text).toContain('Seen.');
  });
});
