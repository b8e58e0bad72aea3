import { spawnSync } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { readText, writeWhole } from '../../files';
import { apply, draft, undo } from '../../install/changes';
import { gemini } from './agent';
import { broughtHooks, hookDefinitions } from './hooks';
import { installer } from './installer';
import { isUnanswered } from './transcripts';

// Each launch leaves a listener that removes its extension.
process.setMaxListeners(0);

async function launch(args: string[], home = scratchFolder(), cwd = scratchFolder(), env = {}) {
  const line = { args, env: { HOME: home, ...env }, cwd };
  const plan = { skills: [], maskedTools: ['glob'], values: {} };
  const launched = await gemini.launch({ ...line, invocation: gemini.read(line)!, plan, scratch: scratchFolder() });
  return { ...launched, policies: launched.args.filter((arg) => arg.startsWith('--policy')) };
}

describe("Gemini CLI's launch", () => {
  it.each([['--version'], ['mcp', 'list'], ['--acp']])('leaves %s alone', (...args) => {
    expect(gemini.read({ args, env: {}, cwd: '/' })).toBeUndefined();
  });

  it.each([
    [['-r'], 'latest'],
    [['--resume', '3'], 'unknown'],
    [['--resume=a1b2', '-p', 'x'], { id: 'a1b2' }],
  ])('knows what %j resumes, and names no new session', async (args, resumes) => {
    expect(gemini.read({ args, env: {}, cwd: '/' })!.resumes).toEqual(resumes);
    expect((await launch(args)).args.join()).not.toContain('--session-id');
  });

  it("brings back the user's policy folder only where their own flag has not replaced it", async () => {
    const home = scratchFolder();
    expect((await launch([], home)).policies).toContain(`--policy=${home}/.gemini/policies`);
    expect((await launch(['--policy=mine.toml'], home)).policies).toEqual([
      expect.stringContaining('masks.toml'),
      '--policy=mine.toml',
    ]);
  });

  it('masks nothing where that would drop or add rules, or cannot reach the agent', async () => {
    const [project, sandboxed] = [scratchFolder(), scratchFolder()];
    writeWhole(join(sandboxed, '.gemini/settings.json'), '{ "tools": { "sandbox": "docker" } }');
    writeWhole(join(project, '.gemini/settings.json'), '// Ours\n{ "policyPaths": ["rules"] }');
    for await (const launched of [
      launch([], undefined, project),
      launch([], join(scratchFolder(), 'a,b')),
      launch(['-s']),
      launch([], sandboxed),
    ]) {
      expect(launched).toMatchObject({ policies: [], notice: expect.any(String) });
      expect(launched.applied).toEqual({});
    }
  });

  it('names the session, which slows the start, only where no hook may load', async () => {
    const limited = scratchFolder();
    writeWhole(join(limited, '.gemini/settings.json'), '{ "security": { "allowedExtensions": ["theirs"] } }');
    const launches = await Promise.all([launch([]), launch(['-e', 'none']), launch(['-s']), launch([], limited)]);
    expect(launches.map(({ args }) => args.join().includes('--session-id'))).toEqual([false, true, true, true]);
  });

  it('leaves telemetry to a user who has set it anywhere, and to a person at the terminal', async () => {
    const [home, project] = [scratchFolder(), scratchFolder()];
    writeWhole(join(home, '.gemini/settings.json'), '{ "telemetry": { "enabled": false } }');
    writeWhole(join(project, '.env'), 'GEMINI_TELEMETRY_ENABLED=true\n');
    const launches = await Promise.all([
      launch(['-p', 'x']),
      launch(['-p', 'x'], home),
      launch(['-p', 'x'], undefined, join(project, 'src')),
      launch(['-p', 'x'], undefined, undefined, { GEMINI_TELEMETRY_ENABLED: 'false' }),
      launch(['-i', 'x']),
    ]);
    expect(launches.map(({ env }) => env!.GEMINI_TELEMETRY_ENABLED)).toEqual(['true', ...Array(4).fill(undefined)]);
  });

  it('leaves telemetry off where it would write its log to standard output', async () => {
    const launches = await Promise.all([
      launch(['-d', '-p', 'x']),
      ...[
        { DEBUG: '1' },
        { DEBUG_MODE: 'true' },
        { OTEL_LOG_LEVEL: 'debug' },
        { DEBUG: 'app:*', RUNNER_DEBUG: '1' },
      ].map((env) => launch(['-p', 'x'], undefined, undefined, env)),
    ]);
    expect(launches.map(({ env }) => env!.GEMINI_TELEMETRY_ENABLED)).toEqual([...Array(4).fill(undefined), 'true']);
  });

  it("sweeps up a killed run's extension, but not one that may be in use, nor the user's own", async () => {
    const home = scratchFolder();
    const extensions = join(home, '.gemini/extensions');
    const gone = spawnSync('true').pid;
    const kept = { [`economizer-run-alive-${process.pid}`]: 2, [`economizer-run-young-${gone}`]: 0, theirs: 2_000 };
    const swept = { [`economizer-run-killed-${gone}`]: 2, [`economizer-run-old-${process.pid}`]: 2_000 };
    for (const [name, minutes] of Object.entries({ ...kept, ...swept })) {
      writeWhole(join(extensions, name, 'gemini-extension.json'), '{}');
      utimesSync(join(extensions, name), new Date(), new Date(Date.now() - minutes * 60_000));
    }
    await launch(['-e', 'none'], home);
    expect(readdirSync(extensions)).toEqual(Object.keys(kept));
  });

  it("lends hooks that start nothing outside a run, or in another copy's", async () => {
    const [[, { hooks }]] = hookDefinitions('run');
    const guard = hooks[0].command.replace(/;.*/s, '; echo ran');
    const marks = [(await launch([])).env![broughtHooks], undefined, 'another copy'];
    const outputs = marks.map((mark) => spawnSync('/bin/sh', ['-c', guard], { env: { [broughtHooks]: mark } }).stdout);
    expect(outputs.map(String)).toEqual(['ran\n', '', '']);
  });

  it('enables its extension beside those that the user chose', async () => {
    expect((await launch(['-e', 'theirs'])).args).toContainEqual(
      expect.stringMatching(/^--extensions=economizer-run-/),
    );
  });

  it("brings no hooks where they are installed; uninstall restores the user's settings, and doctor sees them turned off", async () => {
    const home = scratchFolder();
    const [target, file] = [{ env: { HOME: home }, home }, join(home, '.gemini/settings.json')];
    const theirs = '{\r\n\t// Mine\r\n\t"hooksConfig": { "disabled": ["economizer"] }\r\n}\r\n';
    writeWhole(file, theirs);
    const drafted = draft(installer.changes(target)[0]);
    apply(drafted);
    await launch([], home);
    expect(readdirSync(join(home, '.gemini'))).toEqual(['settings.json']);
    expect(await installer.check!(target)).toMatchObject([
      { level: 'problem', fix: expect.stringContaining('/hooks enable') },
    ]);
    undo(drafted.done);
    expect(readText(file)).toBe(theirs);
  });
});

it('takes a conversation for new only if its transcript is there and has no reply', () => {
  const folder = scratchFolder();
  const prompt = JSON.stringify({ type: 'user', content: 'Find "type":"gemini".' });
  writeWhole(join(folder, 'new'), prompt);
  writeWhole(join(folder, 'resumed'), `${prompt}\n{"type":"gemini"}`);
  expect(['new', 'resumed', 'gone'].map((name) => isUnanswered(join(folder, name)))).toEqual([true, false, false]);
});

it('keeps the tools that a piped task implies', () => {
  const { keeps } = gemini.read({ args: [], env: {}, cwd: '/' })!;
  expect(['Ask @reviewer now.', 'Mend it.'].map((task) => keeps!('invoke_agent', task))).toEqual([true, false]);
});
