import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { until } from '../../harness/until';
import { timesIn } from '../suite/behaviours';
import { drawControls } from '../suite/levers';
import { describeManaged } from '../suite/managed';
import { useStage } from '../suite/stage';
import { claude } from './driver';
import { growing, isSummary, kindsOf, ofSize, turns, worldWith } from './levers';
import { policies, rolledOutUnder, underPolicy } from './policies';

const at200k = { compaction: '200k' };
const past200k = () => turns(growing(50, 190, 205));

describeManaged('compaction in Claude Code', () => {
  const stage = useStage(claude);

  it.each(['install', 'managed'] as const)('under %s, compacts at the size, with skills given back', async (way) => {
    const world = await worldWith(stage, way, at200k);
    const { skills } = await stage.teach(world);
    world.play(past200k());
    expect(await world.ask()).toMatchObject({ code: 0, stdout: 'Done.\n' });

    expect(kindsOf(world)).toBe('tttSt');
    expect(timesIn(world.requests().find(isSummary)!.text, summaryInstructions)).toBe(1);
    expect(timesIn(world.requests().at(-1)!.text, skills[0].text)).toBe(1);
    expect((await world.assignment()).applied.values!.compaction).toEqual({ set: '200k', otherwise: '367k' });
  });

  it("leaves a control to the agent's own size", async () => {
    const world = await worldWith(stage, 'run', at200k);
    drawControls(world);
    world.play(turns(growing(50, 205, 360, 370)));
    await world.ask();
    expect([kindsOf(world), (await world.assignment()).arm]).toEqual(['ttttSt', 'control']);
  });

  it("never goes above the agent's own size, which it reads", async () => {
    const world = await worldWith(stage, 'run', { compaction: '500k' });
    world.play(turns(growing(50, 360, 370)));
    await world.ask();
    expect([kindsOf(world), (await world.assignment()).skipped]).toEqual(['tttSt', { compaction: 'no-effect' }]);

    await stage.set('compaction.value', '200k', world.repo);
    await until('it is served', async () => (await stage.policy(world)).values.compaction === '200k');
    world.play();
    await world.ask(['--model=claude-sonnet-4-5', ...claude.headless('Mend it.')]);
    const { skipped, applied } = await world.assignment(2);
    expect([skipped, applied.values]).toEqual([{ compaction: 'no-effect' }, {}]);
  });

  it('near the size, takes a commit as the moment, but not one that failed, and puts the window back', async () => {
    const world = await worldWith(stage, 'managed', at200k);
    const commit = (flags: string) => ({
      calls: [claude.shell(`git -c user.name=t -c user.email=t@example.com commit ${flags} -m Step`)],
      usage: ofSize(185_000),
    });
    world.play(turns([...growing(50, 185), commit(''), commit('--allow-empty'), ...growing(50, 185, 190)]));
    await world.ask();
    expect(kindsOf(world)).toBe('ttttStttt');
  });

  it.each(['run', 'managed'] as const)('under %s, takes a new prompt as the moment, and says so', async (way) => {
    const world = await worldWith(stage, way, at200k, 'interactive');
    world.play(turns([...growing(50, 100), { text: 'One.', usage: ofSize(185_000) }, ...growing(50, 190, 205)]));
    await world.converse(async (terminal) => {
      await terminal.submit('Mend the parser.');
      await terminal.shows('One.');
      await world.assignment();
      await terminal.submit('Now the lexer.');
      await terminal.shows('compacted this conversation at 185k tokens, before a new prompt');
      await terminal.shows('compacted this conversation at 205k tokens');
      await world.assignment(2);
    });
    expect(kindsOf(world)).toBe('tttStttSt');
  });

  it("leaves the size to a person's or an administrator's own setting", async () => {
    const world = await worldWith(stage, 'install', at200k);
    const expectLeft = async (tasks: number) => {
      world.play(past200k());
      await world.ask();
      expect([kindsOf(world), (await world.assignment(tasks)).skipped]).toEqual([
        'tttt',
        { compaction: 'chosen-by-user' },
      ]);
    };
    const settings = join(world.home, '.claude/settings.json');
    writeFileSync(settings, '{"autoCompactWindow":300000}');
    await expectLeft(1);
    writeFileSync(settings, '{}');
    await rolledOutUnder(world, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '300000' } });
    await expectLeft(2);
  });

  it("leaves it to a flag of the person's that an installed plugin cannot see", async () => {
    const world = await worldWith(stage, 'install', at200k);
    world.play(past200k());
    await world.ask(['--autocompact=300000', ...claude.headless('Mend it.')]);
    expect([kindsOf(world), (await world.assignment()).skipped]).toEqual(['tttt', { compaction: 'chosen-by-user' }]);
  });

  it('where personal mods are refused, works under run, and is reported as not applied when installed', async () => {
    const world = await worldWith(stage, 'run', { ...at200k, idle: 'warm=3,cap=60', 'subagent-model': 'all' });
    underPolicy(world, policies.noMods);
    world.play(past200k());
    expect(await world.ask()).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('compacted this conversation'),
    });
    const needMod = { idle: 'unsupported', 'subagent-model': 'unsupported' };
    expect([kindsOf(world), (await world.assignment()).skipped]).toEqual(['tttSt', needMod]);

    await world.economizer('install', 'claude-code');
    world.play(past200k());
    await world.alone(claude.headless('Mend it.'));
    const { skipped } = await world.assignment(2);
    expect([kindsOf(world), skipped]).toEqual(['tttt', { ...needMod, compaction: 'unsupported' }]);
  });

  it('claims nothing where a policy keeps the plugin from loading unforeseen', async () => {
    const world = await worldWith(stage, 'install', at200k);
    underPolicy(world, { strictKnownMarketplaces: [], disableSideloadFlags: true });
    await world.run(claude.headless('Mend it.'));
    const { skipped, applied } = await world.assignment();
    expect([skipped, applied.values]).toEqual([{ compaction: 'unsupported' }, {}]);
  });

  it('can be turned off in a running conversation', async () => {
    const world = await worldWith(stage, 'install', at200k, 'interactive');
    world.play(turns([{ text: 'One.' }, ...growing(50, 190, 205)]));
    await world.converse(async (terminal) => {
      await terminal.submit('Mend the parser.');
      await world.assignment();
      await world.economizer('off', 'compaction', '--conversation', world.line.tasks()[0].task.conversation);
      await terminal.submit('Now the lexer.');
      expect(await world.assignment(2)).toMatchObject({
        skipped: { compaction: 'turned-off' },
        overridden: ['compaction'],
      });
    });
    expect(kindsOf(world)).toBe('ttttt');
  });
});
