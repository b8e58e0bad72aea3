import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../harness/until';
import { behavesAsAnAgent, failing, redirectText, timesIn } from '../suite/behaviours';
import { agreesWithImport } from '../suite/records';
import { eventsOf, usageOf } from '../suite/stage';
import { keepsPipedTools } from '../suite/tools';
import { drawn } from './drawn';
import { claude, delegate } from './driver';

describe('Claude Code through run', () => {
  const stage = behavesAsAnAgent(claude);
  keepsPipedTools(claude, stage, 'ReportFindings');

  it('is left alone while it fixes 14 errors of one shape, one by one', async () => {
    const world = await stage.world();
    await stage.teach(world);
    const error = 'a.ts(&,7): error TS2322: Type string is not assignable to type number.';
    writeFileSync(join(world.folder, 'check.sh'), `seq "$1" 14 | sed 's/.*/${error}/'\nexit 2\n`);
    world.play(Array.from({ length: 14 }, (_, fixed) => ({ calls: [claude.shell(`sh check.sh ${fixed + 1}`)] })));
    const { code } = await world.run(claude.headless('Mend the types.'));

    const [task] = world.line.tasks();
    expect(eventsOf(task, 'call').filter(({ excerpt }) => excerpt?.includes('TS2322'))).toHaveLength(14);
    expect({ code, interventions: eventsOf(task, 'intervention') }).toEqual({ code: 0, interventions: [] });
  });

  it("keeps the user's settings, hooks and deny rules, and a tool that a piped task names; counts subagents", async () => {
    const world = await stage.world();
    expect((await stage.teach(world)).maskedTools).toEqual(expect.arrayContaining(['Agent', 'Workflow']));
    const marker = join(world.top, 'hook-ran');
    const hooks = { PostToolBatch: [{ hooks: [{ type: 'command', command: `touch ${marker}` }] }] };
    mkdirSync(join(world.home, '.claude'));
    writeFileSync(
      join(world.home, '.claude/settings.json'),
      JSON.stringify({ hooks, permissions: { deny: ['Bash(touch *)'] } }),
    );
    world.play([
      { calls: [delegate] },
      { calls: [claude.shell(failing)] },
      { text: 'Seen.' },
      { calls: [claude.shell('touch denied')] },
    ]);
    const { code } = await world.run(['-p', '--allowedTools', 'Bash', '--disallowedTools', 'Write'], {
      input: 'Ask an Agent.',
    });

    const [first] = world.requests();
    expect([code, existsSync(marker), existsSync(join(world.folder, 'denied'))]).toEqual([0, true, false]);
    expect(first.text).toContain('Ask an Agent.');
    expect(['Agent', 'Workflow', 'Write'].filter((tool) => first.tools.includes(tool))).toEqual(['Agent']);
    const [task] = world.line.tasks();
    expect(usageOf(task)).toEqual(world.billed());
    expect(eventsOf(task, 'request').filter(({ subagent }) => subagent)).toHaveLength(2);
    expect(task.task.assignment!.applied.maskedTools).not.toContain('Agent');
  });

  it('stops the whole run when a subagent loops', async () => {
    const world = await stage.world();
    await stage.teach(world);
    // Only the main thread's turns count towards the backstop.
    const work = Array(10).fill({ calls: [claude.shell('true')] });
    world.play([...work, { calls: [delegate] }, ...Array(20).fill({ calls: [claude.shell(failing)] })]);
    const { code } = await world.run(claude.headless('Ask an Agent.'));

    const ofMain = world.requests().filter(({ text }) => text.includes('Ask an Agent.'));
    expect([code, ofMain.length, timesIn(world.requests().at(-1)!.text, redirectText)]).toEqual([75, 11, 1]);
    expect(usageOf(world.line.tasks()[0])).toEqual(world.billed());
  });

  it('sets the cache lifetime that long pauses have taught, unless the user has set one', async () => {
    const world = await stage.world();
    expect((await stage.teach(world, 'headless', 10 * 60_000)).cacheLifetime).toBe('1h');
    await world.run(claude.headless('Wait for the build.'));
    await world.run(claude.headless('Wait for the build.'), { env: { CLAUDE_CODE_PROMPT_CACHE_TTL: '5m' } });

    expect(world.requests().map(({ body }) => body.system.at(-1).cache_control.ttl ?? '5m')).toEqual(['1h', '5m']);
    expect(world.line.tasks().map(({ task }) => task.assignment!.applied.values!.cache)).toEqual([
      { set: '1h', otherwise: '5m' },
      undefined,
    ]);
  });

  it('applies the effort and concise trials where they are drawn', async () => {
    const world = await stage.world();
    for (const [lever, value] of [
      ['effort', 'low'],
      ['concise', 'Say little.'],
    ]) {
      await stage.startTrial(world, lever, value);
    }
    for (const levers of [2, 0]) {
      await until('the trials are served', async () => (await stage.policy(world)).trials.length === 2);
      await world.run([
        ...claude.headless('Mend it.'),
        ...(await drawn(world, ({ trials }) => trials.length === levers)),
      ]);
    }

    expect(world.requests().map(({ body, text }) => [body.output_config.effort, text.includes('Say little.')])).toEqual(
      [
        ['low', true],
        ['medium', false],
      ],
    );
    const arms = world.line
      .tasks()
      .map(({ task }) => task.assignment!.trials.map(({ arm, probability }) => `${arm} ${probability}`));
    expect(arms).toEqual([
      ['on 0.5', 'on 0.5'],
      ['off 0.5', 'off 0.5'],
    ]);
  });

  it("gives a control the agent's defaults, and only records what the guard would have done", async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    await stage.set('ledger.controlShare', 0.5, world.repo);
    const flags = await drawn(world, (plan) => plan.skills.length === 0);
    world.play(Array(6).fill({ calls: [claude.shell(failing)] }));
    await world.run([...claude.headless('Mend it.'), ...flags]);

    const last = world.requests().at(-1)!;
    expect([
      last.tools.includes('Workflow'),
      timesIn(last.text, skills[0].text),
      timesIn(last.text, redirectText),
    ]).toEqual([true, 0, 0]);
    const [task] = world.line.tasks();
    expect(task.task.assignment).toMatchObject({
      arm: 'control',
      probability: 0.5,
      applied: { skills: [], maskedTools: [] },
    });
    expect(eventsOf(task, 'intervention')).toMatchObject([{ action: 'redirect', applied: false }]);
  });

  it('tells its skills again after a compaction', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    await world.run(claude.headless('Mend the parser.'));
    await world.run(claude.resume('/compact'));
    world.play();
    await world.run(claude.resume('Go on.'));

    const [{ text }] = world.requests();
    expect([timesIn(text, 'Mend the parser.'), timesIn(text, skills[0].text)]).toEqual([0, 1]);
  });

  it('counts what a compaction in the course of a task cost, as an import does', async () => {
    const world = await stage.world();
    const step = (input: number) => ({ calls: [claude.shell('true')], usage: { input } });
    world.play([step(10), step(10), step(990_000)]);
    await world.run(claude.headless('Mend the parser.'));

    const [task] = world.line.tasks();
    expect([eventsOf(task, 'compaction').length, usageOf(task)]).toEqual([1, world.model.billed()]);
    await agreesWithImport(stage, world);
  });

  it('counts a compaction beside a subagent, which the totals cannot tell apart', async () => {
    const world = await stage.world();
    const step = (input: number) => ({ calls: [claude.shell('true')], usage: { input } });
    const summary = { text: '<summary>Looked around.</summary>' };
    world.play([{ calls: [delegate] }, { text: 'Seen.' }, step(10), step(990_000), summary]);
    await world.run(claude.headless('Ask an Agent.'));

    const [task] = world.line.tasks();
    expect([eventsOf(task, 'compaction').length, usageOf(task)]).toEqual([1, world.model.billed()]);
  });

  it('under --bare, where no plugin loads, is followed in its transcript, stopped by a signal, and claims no skill', async () => {
    const world = await stage.world();
    await stage.teach(world);
    world.play([...Array(12).fill({ calls: [claude.shell(failing)] }), { hang: true }]);
    expect(await world.run([...claude.headless('Mend it.'), '--bare'])).toMatchObject({ code: 75 });

    const [task] = world.line.tasks();
    expect(usageOf(task)).toEqual(world.billed());
    expect(task.task.assignment!.applied.skills).toEqual([]);
    expect(
      eventsOf(task, 'intervention')
        .map(({ action, applied }) => `${action} ${applied}`)
        .sort(),
    ).toEqual(['redirect false', 'stop true']);
  });
});
