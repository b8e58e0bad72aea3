import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { scratchFolder } from '../../../../test/harness/scratch';
import type { Agent } from '../agents/agent';
import type { Change } from './changes';
import { install, uninstall } from './installation';

const agent = { name: 'some-agent' } as Agent;
const ours = { command: 'economizer hook' };
const items = [
  { path: ['hooks', 'After'], value: ours },
  { path: ['hooks', 'Start'], value: ours },
];

function place(content?: string) {
  const home = scratchFolder();
  const file = join(home, 'settings.json');
  if (content !== undefined) writeFileSync(file, content, { mode: 0o640 });
  const target = { home, env: { ECONOMIZER_HOME: scratchFolder() } };
  let last: Change[] = [];
  return {
    home,
    file,
    read: () => readFileSync(file, 'utf8'),
    install: (...changes: Change[]) => install(agent, target, (last = changes)),
    uninstall: () => uninstall(agent, target, last),
  };
}

it.each([
  ['empty', ''],
  ['bare', '{}'],
  ['one-line', '{"hooks":{"After":[{"command":"mine"}]},"a":1}'],
  ['commented', '{\n\t// why\n\t"a": 1, /* and */\n}\n'],
  ['Windows', '\uFEFF{\r\n    "hooks": {\r\n        "After": []\r\n    }\r\n}\r\n'],
])('adds to %s settings once however often it is installed, and restores them byte for byte', (_, content) => {
  const at = place(content);
  at.install({ file: at.file, items });
  at.install({ file: at.file, items });
  const { hooks } = parse(at.read().replace('\uFEFF', ''));
  expect([hooks.After.filter((each: any) => each.command === ours.command), hooks.Start]).toEqual([[ours], [ours]]);
  at.uninstall();
  expect(at.read()).toBe(content);
  expect(statSync(at.file).mode & 0o777).toBe(0o640);
});

it.each([
  ['spread out', (settings: unknown) => JSON.stringify(settings, null, 2)],
  ['on one line', (settings: unknown) => JSON.stringify(settings)],
])('keeps what the user has changed since, %s', (_, save) => {
  const at = place('{"a":1}');
  at.install({ file: at.file, items });
  const settings = parse(at.read());
  settings.hooks.After.unshift({ command: 'mine' });
  writeFileSync(at.file, save({ ...settings, b: 2 }));
  at.uninstall();
  expect(JSON.parse(at.read())).toEqual({ a: 1, hooks: { After: [{ command: 'mine' }] }, b: 2 });
});

it('takes its lines out of a text file that has grown since', () => {
  const at = place('a = 1\r\n');
  at.install({ file: at.file, append: '[hooks]\nours = true\n' });
  writeFileSync(at.file, `${at.read()}[mine]\r\n`);
  at.uninstall();
  expect(at.read()).toBe('a = 1\r\n[mine]\r\n');
});

it("takes out its table with what was added to it, and leaves the neighbours' keys and comments", () => {
  const at = place('[servers.mine]\nenabled = true\n');
  at.install({ file: at.file, append: '[servers.ours]\nargs = [ "a" ]\n' });
  const theirs = '\n# Why\n[servers.ours-too]\nb = 2\n';
  writeFileSync(
    at.file,
    `${at.read().replace('[ "a" ]', '["a"]')}enabled = false\n[servers.ours.env]\nA = "1"\n${theirs}`,
  );
  at.uninstall();
  expect(at.read()).toBe(`[servers.mine]\nenabled = true\n${theirs}`);
});

it('refuses settings that are not UTF-8, whose letters it would destroy', () => {
  const at = place();
  const bytes = Buffer.from('// café\n{}', 'latin1');
  writeFileSync(at.file, bytes);
  expect(() => at.install({ file: at.file, items })).toThrow('is not UTF-8');
  expect(readFileSync(at.file)).toEqual(bytes);
});

it('removes the files and folders that it made, but not a file that the user has changed', () => {
  const at = place();
  const [plugin, changed] = [join(at.home, 'a/b/plugin.js'), join(at.home, 'changed.js')];
  at.install(
    { file: plugin, content: 'x' },
    { file: join(at.home, 'a/new.json'), items },
    { file: changed, content: 'y' },
  );
  writeFileSync(changed, '// Written by Economizer. And by me.');
  expect(at.uninstall()!.kept).toEqual([changed]);
  expect(readdirSync(at.home)).toEqual(['changed.js']);
  expect(at.uninstall()).toEqual({ undone: [], kept: [changed] });
  expect(() => at.install({ file: changed, content: 'y' })).toThrow('is not as Economizer wrote it');
});

it('writes through a link to the settings', () => {
  const at = place('{}');
  const link = join(at.home, 'link.json');
  symlinkSync(at.file, link);
  at.install({ file: link, items });
  expect([lstatSync(link).isSymbolicLink(), parse(at.read()).hooks.Start]).toEqual([true, [ours]]);
});

it.each([
  ['{\n"a": 1\n"b"', /not a JSON object \(line 3\)/],
  ['[]', /not a JSON object/],
  ['{"hooks":{"After":"x"}}', /"hooks.After" has an unexpected type/],
])('writes nothing at all where the settings are %j', (content, message) => {
  const at = place(content);
  const plugin = join(at.home, 'plugin.js');
  expect(() => at.install({ file: plugin, content: 'x' }, { file: at.file, items })).toThrow(message);
  expect([at.read(), existsSync(plugin)]).toEqual([content, false]);
});
