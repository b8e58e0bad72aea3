import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startTrial } from '@economizer/contracts/api/trials';
import { until } from '../../harness/until';
import { sample } from '../../minify/samples';
import { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { drawn } from './drawn';
import { claude } from './driver';

const stage = useStage(claude);
const source = `\uFEFF${sample('.py').text.replaceAll('\n', '\r\n')}`;

/** A repository under the trial, and the flags for a conversation in the wanted arm. */
async function trial(on: boolean) {
  const world = await stage.world();
  await until('the trial is served', async () => (await stage.policy(world)).trials.length === 1);
  const path = join(world.folder, 'stock.py');
  writeFileSync(path, source);
  return { world, path, flags: await drawn(world, ({ trials }) => trials.length === Number(on), ['source-views']) };
}

const read = (file_path: string, range = {}) => ({ calls: [{ name: 'Read', input: { file_path, ...range } }] });
const edit = (file_path: string, old_string: string, new_string: string) => ({
  calls: [{ name: 'Edit', input: { file_path, old_string, new_string } }],
});

/** What the model was told after each of its calls. */
const results = (world: World) =>
  world
    .requests()
    .slice(1)
    .map(({ messages }) => messages.findLast(({ role }) => role === 'user')!.text);

beforeAll(() => stage.service.api.call(startTrial, { body: { lever: 'source-views' } }));

it('shows Claude Code a view, maps its edit back, refuses a bad one, and gives the original on a second read', async () => {
  const { world, path, flags } = await trial(true);
  const line = 'Inventory.total_movement_count+=1';
  const long = join(world.folder, 'long.py');
  writeFileSync(long, Array.from({ length: 1_200 }, (_, at) => `value_${at} = ${at}  # a note\n`).join(''));
  world.play([
    read(path),
    edit(path, line, `${line}(`),
    edit(path, line, `${line}\n        log(item_name,2*3)`),
    read(path),
    read(long),
  ]);
  const { code } = await world.run([...claude.headless('Log each removal.'), ...flags]);

  const [view, refusal, done, original, whole] = results(world);
  expect(view).toMatch(/\[Minified view: .*\n1\t#!/);
  expect(view).toContain(
    `\n${source.split('\n').findIndex((each) => each.includes('count += 1')) + 1}\t        ${line}\n`,
  );
  expect([view.includes('A miscount'), original.includes('A miscount'), original.includes('Minified')]).toEqual([
    false,
    true,
    false,
  ]);
  expect([refusal, done]).toEqual([
    expect.stringContaining('would not parse'),
    expect.stringContaining('updated successfully'),
  ]);
  expect(whole).toContain('\n1200\tvalue_1199=1199');
  expect([code, readFileSync(path, 'utf8')]).toEqual([
    0,
    source.replace('count += 1', 'count += 1\r\n        log(item_name, 2 * 3)'),
  ]);
  expect(world.line.tasks()[0].task.assignment!.trials).toMatchObject([{ lever: 'source-views', arm: 'on' }]);
});

it('grants no read and no edit that the user denies', async () => {
  const { world, path, flags } = await trial(true);
  const secret = join(world.folder, 'secret.py');
  writeFileSync(secret, `key = 'hunter2'\n${sample('.py').text}`);
  mkdirSync(join(world.home, '.claude'));
  writeFileSync(
    join(world.home, '.claude/settings.json'),
    JSON.stringify({ permissions: { deny: ['Read(./secret.py)', 'Edit(./stock.py)'] } }),
  );
  world.play([read(secret), edit(secret, 'key=', 'key=('), read(path), edit(path, 'count+=1', 'count+=2')]);
  await world.run([...claude.headless('Mend it.'), ...flags]);

  expect(results(world).map((text) => /denied|deny rule|Minified view/.exec(text)?.[0])).toEqual([
    'denied',
    'deny rule',
    'Minified view',
    'denied',
  ]);
  expect([world.requests().at(-1)!.text.includes('hunter2'), readFileSync(path, 'utf8')]).toEqual([false, source]);
});

it("leaves the other arm's reads alone", async () => {
  const { world, path, flags } = await trial(false);
  world.play([read(path)]);
  await world.run([...claude.headless('Read it.'), ...flags]);

  expect(results(world)).toEqual([expect.stringContaining('A miscount')]);
});

it('has the original read before a file seen only as a view is written anew', async () => {
  const { world, path, flags } = await trial(true);
  const write = { calls: [claude.write!(path, 'rewritten = 1\n')] };
  world.play([read(path), write, read(path, { limit: 70 }), write]);
  await world.run([...claude.headless('Rewrite it.'), ...flags]);

  expect(results(world)[0]).toContain('Minified view');
  expect(results(world).slice(1, 3)).toEqual([
    expect.stringContaining('lose its comments'),
    expect.stringContaining('A miscount'),
  ]);
  expect(readFileSync(path, 'utf8')).toContain('rewritten = 1');
});
