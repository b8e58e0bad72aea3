import { delimiter, join } from 'node:path';
import { until } from '../../harness/until';
import { failing, redirectText, timesIn } from '../suite/behaviours';
import { behavesWhenInstalled, expectTwoPrompts } from '../suite/installs';
import { useStage } from '../suite/stage';
import { expectOnlyThePersonTold, statusIn } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { copilot } from './driver';

describe('Copilot CLI through install', () => {
  const stage = useStage(copilot);
  behavesWhenInstalled(copilot, stage, { masks: false });

  it('in a terminal, gets its skill, is redirected, and then tells the person instead of stopping', async () => {
    const world = await stage.world();
    const policy = await stage.teach(world, 'interactive');
    await world.economizer('install', 'copilot', '--here');
    world.play([
      ...Array(11).fill({ calls: [copilot.shell(failing)] }),
      { text: 'I give up.' },
      { text: 'The lexer is fine.' },
    ]);

    const terminal = inTerminal(world, ['copilot', '--allow-all-tools', '--allow-all-paths']);
    try {
      await terminal.shows('Do you trust the files in this folder?');
      terminal.press('\r');
      await terminal.shows('/ commands');
      await terminal.submit('Mend the parser.');
      await terminal.shows('Economizer: applied 1 skill, loop guard.');
      await terminal.shows('the agent seems stuck');
      await until('the first task arrives while the session is open', () => world.line.tasks()[0]?.end);
      await terminal.submit('Now the lexer.');
      await until('the second task arrives', () => world.line.tasks()[1]?.end);
      await terminal.submit('/exit');
      expect(await terminal.exited()).toBe(0);
    } finally {
      await terminal.stop();
    }

    expectOnlyThePersonTold(world);
    expect((await statusIn(world)).levers[1]).toEqual({
      lever: 'tools',
      applied: false,
      detail: expect.stringContaining('economizer install --launcher'),
    });
    expect(world.line.tasks()[0].task.assignment!.skipped).toEqual({ tools: 'unsupported' });
    await expectTwoPrompts(world, policy, world.requests().at(-1)!);
  });

  it('masks with the launcher, and counts each call once though the repository has the hooks too', async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'copilot', '--launcher');
    await world.economizer('install', 'copilot', '--here');
    const PATH = join(world.env.ECONOMIZER_HOME, 'bin') + delimiter + world.env.PATH;
    world.play(Array(5).fill({ calls: [copilot.shell(failing)] }));
    expect(await world.alone([...copilot.headless('Mend it.'), '--trust-folder'], { env: { PATH } })).toMatchObject({
      code: 0,
    });

    const [{ tools, text }] = world.requests();
    expect([tools.includes('sql'), timesIn(text, 'Facts observed'), world.line.tasks().length]).toEqual([false, 1, 1]);
    expect(world.requests().map(({ text }) => timesIn(text, redirectText))).toEqual([0, 0, 0, 0, 0, 1]);
  });
});
