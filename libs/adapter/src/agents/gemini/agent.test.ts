import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { readText, writeWhole } from '../../files';
import { apply, draft, undo } from '../../install/changes';
import { gemini } from './agent';
import { installer } from './installer';

function launch(args: string[], home = scratchFolder(), cwd = scratchFolder()) {
  const line = { args, env: { HOME: home }, cwd };
  const plan = { skills: [], maskedTools: ['glob'], trials: [] };
  const launched = gemini.launch({ ...line, invocation: gemini.read(line)!, plan, scratch: scratchFolder() });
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
  ])('knows what %j resumes, and names no new session', (args, resumes) => {
    expect(gemini.read({ args, env: {}, cwd: '/' })!.resumes).toEqual(resumes);
    expect(launch(args).args.join()).not.toContain('--session-id');
  });

  it("brings back the user's policy folder only where their own flag has not replaced it", () => {
    const home = scratchFolder();
    expect(launch([], home).policies).toContain(`--policy=${home}/.gemini/policies`);
    expect(launch(['--policy=mine.toml'], home).policies).toEqual([
      expect.stringContaining('masks.toml'),
      '--policy=mine.toml',
    ]);
  });

  it('masks nothing where that would drop or add rules, or cannot reach the agent', () => {
    const [project, sandboxed] = [scratchFolder(), scratchFolder()];
    writeWhole(join(sandboxed, '.gemini/settings.json'), '{ "tools": { "sandbox": "docker" } }');
    writeWhole(join(project, '.gemini/settings.json'), '// Ours\n{ "policyPaths": ["rules"] }');
    for (const launched of [
      launch([], undefined, project),
      launch([], join(scratchFolder(), 'a,b')),
      launch(['-s']),
      launch([], sandboxed),
    ]) {
      expect(launched).toMatchObject({ policies: [], notice: expect.any(String) });
      expect(launched.applied).toEqual({});
    }
  });

  it('enables its extension beside those that the user chose', () => {
    expect(launch(['-e', 'theirs']).args).toContainEqual(expect.stringMatching(/^--extensions=economizer-run-/));
  });

  it("brings no hooks where they are installed; uninstall restores the user's settings, and doctor sees them turned off", async () => {
    const home = scratchFolder();
    const [target, file] = [{ env: { HOME: home }, home }, join(home, '.gemini/settings.json')];
    const theirs = '{\r\n\t// Mine\r\n\t"hooksConfig": { "disabled": ["economizer"] }\r\n}\r\n';
    writeWhole(file, theirs);
    const drafted = draft(installer.changes(target)[0]);
    apply(drafted);
    launch([], home);
    expect(readdirSync(join(home, '.gemini'))).toEqual(['settings.json']);
    expect(await installer.check!(target)).toMatchObject([
      { level: 'problem', fix: expect.stringContaining('/hooks enable') },
    ]);
    undo(drafted.done);
    expect(readText(file)).toBe(theirs);
  });
});

it('keeps the tools that a piped task implies', () => {
  const { keeps } = gemini.read({ args: [], env: {}, cwd: '/' })!;
  expect(['Ask a subagent.', 'Mend it.'].map((task) => keeps!('invoke_agent', task))).toEqual([true, false]);
});
