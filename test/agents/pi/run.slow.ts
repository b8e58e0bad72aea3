import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../harness/until';
import { behavesAsAnAgent, failing, redirectText, timesIn } from '../suite/behaviours';
import { drawnId } from '../suite/drawn';
import { behavesWhenInstalled } from '../suite/installs';
import { agreesWithImport } from '../suite/records';
import { eventsOf, usageOf } from '../suite/stage';
import { expectOnlyThePersonTold } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { pi } from './driver';
import { addTools } from './tools';

describe('pi', () => {
  const stage = behavesAsAnAgent(pi);
  behavesWhenInstalled(pi, stage, { masks: false });

  it("loses an extension's unused tool but not one that the task names; installed too, is traced once", async () => {
    const world = await stage.world();
    expect((await stage.teach(world, 'headless', 0, addTools(world))).maskedTools).toEqual(['deploy', 'page_oncall']);
    await world.economizer('install', 'pi');
    world.play([{ calls: [pi.shell(failing), { name: 'read', input: { path: 'nothing' } }] }]);
    await world.run(['-p'], { input: 'Mend it, then deploy.' });

    const [{ tools, text }] = world.requests();
    expect([tools.slice(4), timesIn(text, 'Facts observed')]).toEqual([['deploy'], 1]);
    const [task] = world.line.tasks();
    expect(task.task.assignment!.applied.maskedTools).toEqual(['page_oncall']);
    expect(eventsOf(task, 'catalog')[0].tools.map(({ name }) => name)).toEqual(tools);
    await agreesWithImport(stage, world);
  });

  it('with no session file is traced, and a loop on an unknown tool is redirected and stopped', async () => {
    const world = await stage.world();
    await stage.teach(world);
    world.play(Array(40).fill({ calls: [{ name: 'nonesuch', input: {} }] }));
    const { code } = await world.run(['--no-session', ...pi.headless('Mend it.')]);

    expect([code, timesIn(world.requests().at(-1)!.text, redirectText)]).toEqual([75, 1]);
    const [task] = world.line.tasks();
    expect(eventsOf(task, 'call')[0]).toMatchObject({ tool: 'nonesuch', status: 'refused' });
    expect(eventsOf(task, 'request')[0].usage).toEqual(world.requests()[0].billed);
  });

  it("applies the effort and concise trials where they are drawn, and leaves pi's settings alone", async () => {
    const world = await stage.world();
    for (const [lever, value] of Object.entries({ effort: 'low', concise: 'Say little.' })) {
      await stage.startTrial(world, lever, value);
    }
    await until('the trials are served', async () => (await stage.policy(world)).trials.length === 2);
    const id = await drawnId(world, ({ trials }) => trials.length === 2, ['effort', 'concise']);
    await world.run(['--session', join(world.top, `${id}.jsonl`), ...pi.headless('Mend it.')]);

    const [{ body, text }] = world.requests();
    // pi's budget for `low`. Its default, `medium`, has 8,192.
    expect(body.thinking.budget_tokens).toBe(2_048);
    expect(text).toContain('Say little.');
    expect(existsSync(join(world.home, '.pi/agent/settings.json'))).toBe(false);
  });

  it('when installed, in a terminal, gets its skill and mask, is redirected, and then tells the person', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world, 'interactive', 0, addTools(world));
    await world.economizer('install', 'pi', '--here');
    world.play(Array(11).fill({ calls: [pi.shell(failing)] }));
    const terminal = inTerminal(world, ['pi', 'Mend the parser.']);
    try {
      await terminal.shows('Economizer: applied 1 skill, 2 masked tools, loop guard.');
      await terminal.shows('the agent seems stuck');
      await terminal.shows('economizer: $');
      await until('the task arrives while the session is open', () => world.line.tasks()[0]?.end);
    } finally {
      await terminal.stop();
    }

    expectOnlyThePersonTold(world);
    const { text, tools } = world.requests().at(-1)!;
    expect([timesIn(text, skills[0].text), timesIn(text, redirectText), tools.length]).toEqual([1, 1, 4]);
    const [task] = world.line.tasks();
    expect(task).toMatchObject({ task: { mode: 'interactive' }, end: { reason: 'completed' } });
    expect(usageOf(task)).toEqual(world.billed());
  });
});
