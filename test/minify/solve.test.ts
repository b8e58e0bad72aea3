import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claude } from '../agents/claude-code/driver';
import { eventsOf, usageOf, useStage } from '../agents/suite/stage';
import type { World } from '../agents/suite/world';
import { economizer } from '../harness/cli';
import type { ModelRequest } from '../harness/model/protocol';
import { sample } from './samples';

const median = `/** The middle value. */
exports.median = function (values) {
  // Sort a copy, so that the caller's order stays.
  const sorted = [...values].sort();

  return sorted[Math.floor(sorted.length / 2)]; // the upper of two
};
`;

const stage = useStage({ ...claude, agent: 'economizer-solve' });

async function checkout() {
  const world = await stage.world();
  const files = {
    'lib/stats.js': median,
    'lib/stock.py': sample('.py').text,
    'test/stats.js': "require('node:assert').equal(require('../lib/stats').median([2, 10, 3]), 3);\n",
    '.gitignore': 'secret.js\n',
    'secret.js': 'const key = "hunter2";\n',
  };
  for (const name of ['lib', 'test']) mkdirSync(join(world.folder, name));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(world.folder, path), text);
  world.git('add', '.');
  world.git('commit', '-m', 'Add the library');
  writeFileSync(join(world.top, 'issue.md'), 'The median of 2, 10 and 3 comes out as 2.');
  return world;
}

function solve(world: World, ...args: string[]) {
  const model = { ECONOMIZER_MODEL: 'claude-sonnet-4-5', ECONOMIZER_MODEL_URL: `${world.model.url}/v1` };
  return economizer(['solve', '--issue', join(world.top, 'issue.md'), ...args], {
    cwd: join(world.folder, 'lib'),
    env: { ...world.env, ...model },
  });
}

const block = (path: string, search: string, replace: string) => ({
  text: `${path}\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`,
});

/** Quotes the prompt, as a model would. */
function mend({ text }: ModelRequest) {
  const line = /^.*\.sort\(\).*$/m.exec(text)![0];
  return block('lib/stats.js', line, line.replace('sort()', 'sort((a,b)=>a-b)'));
}

it('mends a bug from minified source after a refusal, under the policy, and publishes its trace', async () => {
  const world = await checkout();
  const { skills } = await stage.teach(world);
  const passes = () => spawnSync(process.execPath, ['test/stats.js'], { cwd: world.folder }).status === 0;
  expect(passes()).toBe(false);
  world.model.play([block('lib/stats.js', 'const sorted=values.sort();', ''), mend]);
  const { code, stdout } = await solve(world, '--level', 'paper');

  expect([code, passes()]).toEqual([0, true]);
  expect(readFileSync(join(world.folder, 'lib/stats.js'), 'utf8')).toBe(
    median.replace('sort()', 'sort((a, b) => a - b)'),
  );
  expect(stdout).toMatch(
    /^\+ {2}const sorted = .*a - b[^]*3 files, [\d,]+ tokens before minifying and [\d,]+ after[^]*2 attempts\. Cost: \$0\.\d*[1-9]/m,
  );
  const [first, second] = world.model.requests;
  expect([skills[0].text, '# Short names:', 'Sort a copy', 'hunter2'].map((text) => first.text.includes(text))).toEqual(
    [true, true, false, false],
  );
  expect(second.messages.at(-1)!.text).toMatch(/SEARCH was not found.*closest/);
  const [task] = world.line.tasks();
  expect(usageOf(task)).toEqual(world.model.billed());
  expect(eventsOf(task, 'call')).toMatchObject([{ status: 'failed' }, { status: 'ok', paths: ['lib/stats.js'] }]);
  expect(JSON.stringify(task)).not.toContain('sorted');
});

it('has the model rank the paths when not all fit, and packs to the budget', async () => {
  const world = await checkout();
  world.model.play([{ text: '1. `lib/stats.js`\n2. lib/absent.js' }, mend]);
  const { stdout } = await solve(world, '--budget', '60', '--dry-run', '--json');

  const { source, files } = JSON.parse(stdout);
  expect([source.files, source.before <= 60, source.after < source.before, files]).toEqual([
    1,
    true,
    true,
    ['lib/stats.js'],
  ]);
  expect(world.model.requests[0].text).toContain('lib/stats.js\nlib/stock.py\ntest/stats.js');
  expect(String(world.git('status', '--porcelain'))).toBe('');
});

it('gives up after its attempts, with nothing changed and no unseen file quoted', async () => {
  const world = await checkout();
  world.model.play(() => block('secret.js', 'const key', ''));
  const { code, stderr } = await solve(world, '--attempts', '2');

  expect([code, world.model.requests.length, String(world.git('status', '--porcelain'))]).toEqual([1, 2, '']);
  expect(stderr).toMatch(/no file was changed[^]*secret\.js is not among the files shown/);
  expect(world.model.requests[1].text).not.toContain('hunter2');
  expect(world.line.tasks()[0].end).toMatchObject({ reason: 'error' });
});

it('applies no part of an answer that was cut off at its length limit, and says why', async () => {
  const world = await checkout();
  world.model.play((request) => ({ ...mend(request), truncated: true }));
  const { code, stderr } = await solve(world, '--attempts', '2');

  expect([code, String(world.git('status', '--porcelain'))]).toEqual([1, '']);
  expect(stderr).toContain('cut off at its length limit');
  expect(world.model.requests[1].messages.at(-1)!.text).toContain('cut off at its length limit');
});

it('asks no model about an issue that was saved as UTF-16', async () => {
  const world = await checkout();
  writeFileSync(join(world.top, 'issue.md'), '\uFEFFThe median is wrong.', 'utf16le');
  const { code, stderr } = await solve(world);

  expect([code, world.model.requests.length]).toEqual([1, 0]);
  expect(stderr).toContain('issue.md is not UTF-8 text');
});
