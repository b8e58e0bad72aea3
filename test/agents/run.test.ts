import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCode } from '@economizer/adapter/agents/claude-code/agent';
import { cliPath, economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { claude } from './claude-code/driver';
import { itOnOwnDisk, runOnFullDisk } from './suite/full-disk';
import { redirectText, timesIn } from './suite/behaviours';
import { usageOf, useStage } from './suite/stage';
import type { World } from './suite/world';

describe('the commands around an agent', () => {
  const stage = useStage(claude);

  /** A script under the agent's name shows exactly what `run` passes on. */
  function scripted(world: World, script: string, version = claudeCode.testedVersion) {
    const folder = join(world.top, version, 'bin');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'claude'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { PATH: `${folder}:/usr/bin:/bin` };
  }

  it("run passes on the user's arguments, input, output and exit code, whatever --verify says", async () => {
    const world = await stage.world();
    const env = scripted(world, 'shift 2; printf "[%s]" "$@"; cat; echo said >&2; exit 42');
    const input = 'é'.repeat(3_000_000);
    const { code, stdout, stderr } = await world.run(['-p', '--model', 'a b', '--verbose'], {
      env,
      input,
      options: ['--verify', 'echo checked; false'],
    });
    expect([code, stdout === `[-p][--model][a b][--verbose]${input}`]).toEqual([42, true]);
    expect(stderr).toMatch(/^said\nchecked\neconomizer: The --verify command failed/);
  });

  it('run masks nothing where a pipe beside the task has not ended, says so, and passes on what comes later', async () => {
    const world = await stage.world();
    await stage.teach(world);
    const env = scripted(world, 'echo "$@"; cat');
    const command = [process.execPath, cliPath, 'run', '--', 'claude', '-p', 'x'];
    const late = '(while [ ! -s out ]; do sleep 0.05; done; echo Use Workflow.) | "$@" > out; cat out';
    const { stdout, stderr } = await world.start('sh', ['-c', late, 'sh', ...command], { env });
    expect(stdout).toMatch(/^--session-id=\S+ --plugin-dir=\S+ -p x\nUse Workflow.\n$/);
    expect(stderr).toMatch(/^economizer: No tool is masked: standard input/);
    expect(await world.run(['-p', 'x'], { env })).toMatchObject({
      stdout: expect.stringContaining('--disallowedTools'),
      stderr: '',
    });
  });

  it.each(['SIGTERM', 'SIGINT'] as const)(
    'run passes %s on, dies of it as the agent did, and leaves no files',
    async (signal) => {
      const world = await stage.world();
      const marker = join(world.top, 'pid');
      const TMPDIR = scratchFolder();
      const running = world.run(['-p', 'x'], {
        env: { ...scripted(world, `echo $$ > ${marker}; exec sleep 60`), TMPDIR },
      });
      const pid = Number(await until('the agent runs', () => readFileSync(marker, 'utf8')));
      running.child.kill(signal);
      expect(await running).toMatchObject({ signal });
      expect(() => process.kill(pid, 0)).toThrow('ESRCH');
      expect(readdirSync(join(TMPDIR, `economizer-${process.getuid!()}`))).toEqual([]);
    },
  );

  it('run asks an untested version once whether it knows our flags, and adds none that it would refuse', async () => {
    const world = await stage.world();
    const asked = join(world.top, 'asked');
    const knowing = (flags: string) => `[ "$1" = --help ] && echo >> ${asked} && exec echo ${flags}; echo "$@"`;
    const old = {
      env: scripted(
        world,
        knowing('--disallowedTools --effortless --session-id --plugin-dir --exclude-dynamic-system-prompt-sections'),
        '1.0.0',
      ),
    };
    const untouched = { code: 0, stdout: '-p x\n', stderr: expect.stringContaining('this run gets no policy') };
    expect([await world.run(['-p', 'x'], old), await world.run(['-p', 'x'], old)]).toMatchObject([
      untouched,
      untouched,
    ]);
    expect(readFileSync(asked, 'utf8')).toBe('\n');

    const next = {
      env: scripted(
        world,
        knowing('--disallowedTools --effort --session-id --plugin-dir --exclude-dynamic-system-prompt-sections'),
        '9.0.0',
      ),
    };
    expect(await world.run(['-p', 'x'], next)).toMatchObject({
      stdout: expect.stringContaining('--plugin-dir='),
      stderr: '',
    });
  });

  it('run starts the agent untouched where its own files are damaged', async () => {
    const world = await stage.world();
    writeFileSync(join(world.env.ECONOMIZER_HOME, 'login.json'), '{"url');
    expect(await world.run(['-p', 'x'], { env: scripted(world, 'echo "$@"') })).toMatchObject({
      code: 0,
      stdout: '-p x\n',
    });
  });

  itOnOwnDisk.each([
    ['home', '"$ECONOMIZER_HOME"', 1],
    ['home and its temporary folder', '"$ECONOMIZER_HOME" "$TMPDIR/economizer-0"', 0],
  ])('run leaves the agent unharmed where the disk of its %s is full', async (_, folders, traced) => {
    const world = await stage.world();
    world.play([{ calls: [claude.shell('echo $((6 * 7))x')] }]);
    const { code, stdout } = await runOnFullDisk(world, folders, claude.headless('Mend it.'));

    expect([code, stdout, world.requests().at(-1)!.text.includes('42x')]).toEqual([0, 'Done.\n', true]);
    expect(world.line.tasks().map(usageOf)).toEqual(Array(traced).fill(world.billed()));
  });

  it.each([
    [['--', 'aider'], 2, /no agent that Economizer knows.*claude/],
    [['--', '/no/such/claude', '-p', 'x'], 127, /was not found/],
    [['--verfy', 'x', '--', 'claude'], 1, /unknown option.*--verify/s],
    [['--verify', '', '--', 'claude'], 1, /need a value/],
    [[], 1, /missing required argument/],
  ])('run %j names the mistake', async (args, code, message) => {
    const world = await stage.world();
    expect(await world.start(process.execPath, [cliPath, 'run', ...args])).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
    });
  });

  it('doctor names what is wrong and the fix, and sends a stuck spool once it can', async () => {
    const world = await stage.world();
    const doctor = async (env = {}) => {
      const { code, stdout } = await economizer(['doctor'], {
        cwd: world.folder,
        env: { ...world.env, ...scripted(world, 'echo 9.9.9'), ...env },
      });
      return `${code}\n${stdout}`;
    };
    const spool = join(world.env.ECONOMIZER_HOME, 'spool/local');
    const task = { agent: 'a', conversation: 'c', prompt: 0, mode: 'headless' };
    mkdirSync(spool, { recursive: true });
    writeFileSync(
      join(spool, '001798863494879-000000000-00000000-1.json'),
      JSON.stringify({ v: 1, repo: world.repo, parts: [{ task, events: [] }] }),
    );
    await world.economizer('install', 'claude-code');

    world.line.fault = 'down';
    expect(await doctor()).toMatch(
      /^1\nproblem No Economizer server answers.*ECONOMIZER_URL.*problem Trace batches stuck/s,
    );
    world.line.mend();
    expect(await doctor()).toMatch(/^0\nok .*Batches sent: 1.*warning Claude Code 9\.9\.9 is untested.*is in place/s);
    writeFileSync(join(world.home, '.claude/settings.json'), '{"disableAllHooks":true}');
    world.play(() => ({ status: 401 }));
    expect(
      await doctor({
        ECONOMIZER_TOKEN: 'wrong',
        ECONOMIZER_MODEL: 'any',
        ECONOMIZER_MODEL_URL: `${world.model.url}/v1`,
      }),
    ).toMatch(/^1\nproblem .*refuses the token.*economizer login.*disableAllHooks.*problem judge-loop/s);
  });

  it('the example harness gets its skill, is redirected and stopped, and is billed exactly', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach({ ...world, driver: { ...claude, agent: 'my-harness' } });
    world.model.play(Array(20).fill({ calls: [{ name: 'shell', input: { command: 'ls /no/such/folder' } }] }));
    const example = join(__dirname, '../../examples/custom-harness.mjs');
    const { code } = await world.start(process.execPath, [example, 'Mend it.'], {
      env: { MODEL_URL: `${world.model.url}/v1`, MODEL: 'any' },
    });

    const { text } = world.model.requests.at(-1)!;
    expect([code, timesIn(text, skills[0].text), timesIn(text, redirectText)]).toEqual([75, 1, 1]);
    const [task] = world.line.tasks();
    expect([task.end?.reason, usageOf(task)]).toEqual(['stopped', world.model.billed()]);
  });
});
