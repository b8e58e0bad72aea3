import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { emptyPin } from '../../policy/pin';
import { codex } from './agent';
import { tomlOf } from './settings';

const id = '01a2d372-a6b9-7ad0-939f-bc6cf4a4e835';

function lineOf(args: string[], settings = '') {
  const home = scratchFolder();
  mkdirSync(join(home, '.codex'));
  writeFileSync(join(home, '.codex/config.toml'), settings);
  return { args, env: { HOME: home }, cwd: home };
}

it.each([
  [['Mend it.'], { mode: 'interactive', task: 'Mend it.' }],
  [['-m', 'exec', 'e', '-c', 'a=1', 'review it'], { mode: 'headless', task: 'review it' }],
  [['exec', '-'], { task: undefined }],
  [['exec', 'resume', '--last', 'Go on.'], { resumes: 'latest', task: 'Go on.' }],
  [['exec', 'fork', id, 'Go on.'], { resumes: { id }, task: 'Go on.' }],
  [['resume'], { mode: 'interactive', resumes: 'unknown' }],
  [['-C', '/elsewhere', 'exec', 'x'], { cwd: '/elsewhere' }],
])('reads %j', (args, expected) => {
  expect(codex.read(lineOf(args))).toMatchObject(expected);
});

it.each(['login', 'exec review', 'exec -h', '--remote unix://'])('leaves "%s" alone', (line) => {
  expect(codex.read(lineOf(line.split(' ')))).toBeUndefined();
});

it.each([
  ['web__run', ['-c', 'web_search=live'], ''],
  ['web__run', [], '\uFEFFweb_search = "live"\r\n'],
  ['clock.sleep', ['--enable', 'sleep_tool'], ''],
  ['clock__curr_time', [], '[features.code_mode]\nexcluded_tool_namespaces = ["goals"]'],
  ['collaboration.wait_agent', [], '[agents.reviewer]\ndescription = "Reviews"'],
  ['view_image', ['-i', 'a.png'], ''],
])('keeps %s given %j and the settings %j', (tool, args, settings) => {
  const keeps = (line: ReturnType<typeof lineOf>) => codex.read(line)!.keeps!(tool, 'x');
  expect([keeps(lineOf(['exec', 'x', ...args], settings)), keeps(lineOf(['exec', 'x']))]).toEqual([true, false]);
});

it("gives skills by a setting that Codex can read, and never in place of the user's own", () => {
  const plan = { ...emptyPin().plan, skills: [{ id: 'a', text: 'Run "a\\b" \x7f\ud800 仓库' }] };
  const launched = (line: ReturnType<typeof lineOf>) => codex.launch({ ...line, invocation: codex.read(line)!, plan });
  expect(tomlOf(launched(lineOf(['exec', 'x'])).args[1]).developer_instructions).toMatch(/Run "a\\b" .. 仓库$/);
  expect(launched(lineOf(['exec', 'x'], 'developer_instructions = "Mine."'))).toMatchObject({
    args: ['exec', 'x'],
    applied: { isBriefed: false },
  });
});
