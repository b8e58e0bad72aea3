import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TracePart } from '@economizer/contracts/trace';
import { until } from '../../harness/until';
import { failing, timesIn } from '../suite/behaviours';
import { behavesWhenInstalled, expectTwoPrompts } from '../suite/installs';
import { showsSourceViewsWhenInstalled } from '../suite/source-views';
import { eventsOf, useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import { filesBelow } from '../suite/world';
import { claude } from './driver';
import { welcome } from './policies';

describe('Claude Code through install', () => {
  const stage = useStage(claude);
  behavesWhenInstalled(claude, stage, { masks: true });
  showsSourceViewsWhenInstalled(claude, stage, (path) => ({ name: 'Read', input: { file_path: path } }));

  it('sets the cache lifetime that long pauses have taught', async () => {
    const world = await stage.world();
    await stage.teach(world, 'headless', 10 * 60_000);
    await world.economizer('install', 'claude-code');
    await world.alone(claude.headless('Wait for the build.'));
    expect(world.requests()[0].body.system.at(-1).cache_control.ttl).toBe('1h');
  });

  it('in a terminal, gets its skill and mask, is redirected, and then tells the person instead of stopping', async () => {
    const world = await stage.world();
    const policy = await stage.teach(world, 'interactive');
    await world.economizer('install', 'claude-code', '--here');
    welcome(world);
    let heard: () => void;
    const hasHeard = new Promise<void>((resolve) => (heard = resolve));
    // A request for a suggestion may take one.
    const summaries = Array(2).fill({ text: '<summary>Both are mended.</summary>' });
    const loop = Array(11).fill({ calls: [claude.shell(failing)] });
    world.play([
      ...loop,
      () => hasHeard.then(() => ({ text: 'I give up.' })),
      { text: 'The lexer is fine.' },
      ...summaries,
    ]);

    const terminal = inTerminal(world, ['claude', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash']);
    try {
      await terminal.shows('accept edits');
      await terminal.submit('Mend the parser.');
      await terminal.shows('the agent seems stuck');
      heard!();
      await until('the first task arrives while the session is open', () => world.line.tasks()[0]?.end);
      await terminal.submit('Now the lexer.');
      await terminal.shows('The lexer is fine.');
      await until('the second task arrives', () => world.line.tasks()[1]?.end);
      await terminal.submit('/compact');
      await terminal.shows('Compacted');
      await terminal.submit('/exit');
      expect(await terminal.exited()).toBe(0);
    } finally {
      await terminal.stop();
    }

    const requests = world.requests().filter(({ text }) => !text.includes('SUGGESTION MODE'));
    const [last, summary] = requests.slice(-2);
    expect(['Workflow', 'AskUserQuestion', 'Agent'].filter((tool) => last.tools.includes(tool))).toEqual([
      'AskUserQuestion',
      'Agent',
    ]);
    const compactionOf = (task: TracePart) => eventsOf(task, 'request').find(({ subagent }) => subagent);
    expect(await until('the compaction arrives', () => compactionOf(world.line.tasks()[1]))).toMatchObject({
      subagent: 'compaction',
      model: summary.model,
    });
    await expectTwoPrompts(world, policy, last, summary);
  });

  it('in a terminal, records the commit that the agent makes', async () => {
    const world = await stage.world();
    await stage.teach(world, 'interactive');
    await world.economizer('install', 'claude-code', '--here');
    welcome(world);
    const commit = 'git add -A && git -c user.name=t -c user.email=t@example.com commit -m Mend';
    world.play([{ calls: [claude.shell(`echo 1 > parser.txt && ${commit}`)] }, { text: 'Committed.' }]);

    const terminal = inTerminal(world, ['claude', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash']);
    try {
      await terminal.shows('accept edits');
      await terminal.submit('Mend the parser.');
      const { commits } = await until('the task arrives', () => world.line.tasks()[0]?.end);
      expect(commits).toEqual([String(world.git('rev-parse', 'HEAD')).trim(), expect.any(String)]);
    } finally {
      await terminal.stop();
    }
  });

  it('with the launcher is traced once, and loses the tools that the plugin cannot defer', async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'claude-code', '--launcher');
    const PATH = join(world.env.ECONOMIZER_HOME, 'bin') + delimiter + world.env.PATH;
    expect(await world.alone(claude.headless('Mend it.'), { env: { PATH } })).toMatchObject({
      code: 0,
      stdout: 'Done.\n',
    });

    const [{ tools, text }] = world.requests();
    expect([tools.includes('Skill'), timesIn(text, 'Facts observed'), world.line.tasks().length]).toEqual([
      false,
      1,
      1,
    ]);
  });

  it('does nothing under ECONOMIZER_DISABLE, and tells a remote server nothing of a repository that it has not named', async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'claude-code');
    await world.run(claude.headless('Mend it.'), { env: { ECONOMIZER_DISABLE: '1' } });
    expect(world.line.exchanges).toEqual([]);
    // Loopback still, but not by a name that counts as local.
    await world.alone(claude.headless('Mend it.'), {
      env: { ECONOMIZER_URL: world.line.url.replace('127.0.0.1', '127.1') },
    });

    expect(
      world.requests().map(({ text, tools }) => [text.includes('Facts observed'), tools.includes('Workflow')]),
    ).toEqual(Array(2).fill([false, true]));
    expect(world.line.exchanges.map(({ path }) => path)).toEqual(['/v1/me']);
  });

  it('writes nothing on a dry run, and leaves nothing after uninstall', async () => {
    const world = await stage.world();
    expect((await world.economizer('install', 'claude', '--dry-run')).stdout).toContain('export {');
    expect(filesBelow(world.home)).toEqual({});
    await world.economizer('install', 'claude');
    await world.economizer('uninstall', 'claude');
    expect(readdirSync(world.home)).toEqual([]);
  });
});
