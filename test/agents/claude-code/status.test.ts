import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { changeSetting } from '@economizer/contracts/api/admin';
import { cliPath } from '../../harness/cli';
import { until } from '../../harness/until';
import { useStage } from '../suite/stage';
import { expectOnlyThePersonTold, statusIn } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { claude } from './driver';
import { worldWith } from './levers';

describe('what Claude Code shows the developer', () => {
  const stage = useStage(claude);
  const usage = { input: 0, cacheRead: 0, cacheWrite: 50_000, output: 1_000 };

  it("says what was applied, and shows the cost at the organisation's price beside the person's own status line", async () => {
    const world = await worldWith(stage, 'install', { effort: 'low' }, 'interactive');
    const { skills } = await stage.teach(world, 'interactive');
    const perMillion = { input: 10, cacheRead: 1, cacheWrite: 20, cacheWrite1h: 30, output: 100 };
    const value = [{ model: 'claude-*', from: '2020-01-01', perMillion }];
    await stage.service.api.call(changeSetting, { body: { name: 'ledger.prices', value, repos: world.repo } });
    const statusLine = { type: 'command', command: 'echo a-line-of-my-own' };
    writeWhole(join(world.folder, '.claude/settings.local.json'), JSON.stringify({ statusLine }));
    world.play([
      { text: 'Mended.', usage },
      { text: 'Tested.', usage: { ...usage, cacheRead: 50_000, cacheWrite: 40_000 } },
    ]);

    await world.converse(async (terminal) => {
      await terminal.submit('Mend it.');
      await terminal.shows(
        'economizer: applied 1 skill, loop guard, reasoning effort (low). Details: economizer status',
      );
      await terminal.shows('$1.10 · cache warm until');
      await terminal.shows('a-line-of-my-own');
      await terminal.submit('Test it.');
      await until('status has both tasks', async () => (await statusIn(world)).conversation!.contextTokens === 90_000);
    });

    expectOnlyThePersonTold(world);
    mkdirSync(join(world.folder, 'below'));
    const { stdout } = await world.start(process.execPath, [cliPath, 'status'], { cwd: join(world.folder, 'below') });
    expect(stdout).toMatch(/2 tasks.*\n {2}\$2\.05 · 90K tokens of context · cache warm until \d\d:\d\d\n/);
    expect(stdout).toContain(`Skills given\n  - ${skills[0].text}`);
    expect(stdout).toMatch(/\n {2}tools +`levers.tools` is `off`/);
  });

  it('tells a person who watches a headless run on standard error, and a script nothing', async () => {
    const world = await stage.world();
    const { maskedTools } = await stage.teach(world);
    world.play(() => ({ text: 'Done.' }));
    const command = [process.execPath, cliPath, 'run', '--', 'claude', ...claude.headless('Mend it.')];
    const terminal = inTerminal(world, ['sh', '-c', '"$@" > answer.txt', 'sh', ...command]);
    await terminal.shows(`economizer: applied 1 skill, ${maskedTools.length} masked tools, loop guard`);
    await terminal.exited();

    expect((await world.start('cat', ['answer.txt'])).stdout).toBe('Done.\n');
    expect(await world.run(claude.headless('Mend it.'))).toMatchObject({ stdout: 'Done.\n', stderr: '' });
    expectOnlyThePersonTold(world);
  });
});
