import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  claudeRows,
  claudeTask,
  codexLine,
  folderWith,
  jsonLines,
  sameRunInEveryFormat,
} from '../../../../test/harness/transcripts';
import { readHistory } from './history';
import { totalsOf } from './totals';

const read = (files: Record<string, unknown>, options = {}) => readHistory([folderWith(files)], options);
const tasksOf = ({ repos }: any) => repos.flatMap(({ tasks }: any) => tasks);
const named = (problems: any[]) => problems.map(({ file, reason }) => `${basename(file)} ${reason}`);

it('orders benchmark tasks by number and others by time, each in its repository', () => {
  const { repos } = read({
    'Acme__my-shop-2-10.jsonl': claudeTask('ten', 0),
    'acme__my-shop-2-9_r2.jsonl': claudeTask('nine', 100),
    'a.jsonl': claudeTask('late', 300),
    'b.jsonl': claudeTask('early', 200),
    'c.jsonl': [
      codexLine.session('remote', { git: { repository_url: 'https://ann:hunter2@example.test/a.git' } }),
      codexLine.tokens(1),
    ],
  });
  expect(repos.map(({ repo, tasks }) => [repo, ...tasks.map(({ task }) => task.conversation)])).toEqual([
    ['example.test/a', 'remote'],
    ['github.com/acme/my-shop-2', 'nine', 'ten'],
    [expect.stringMatching(/^local\/shop-/), 'early', 'late'],
  ]);
});

it('gives subagents to the task that started them, also through another subagent', () => {
  const { session, tokens, event } = codexLine;
  const folder = folderWith({
    's.jsonl': [...claudeTask('s'), ...claudeTask('s', 10)],
    's/subagents/agent-x.jsonl': claudeTask('s', 11.1, { isSidechain: true, agentId: 'x' }).slice(0, 2),
    'codex/a.jsonl': [session('grandchild', { parent_thread_id: 'child' }), tokens(1, 3)],
    'codex/b.jsonl': [session('child', { parent_thread_id: 'main' }), tokens(1, 2)],
    'codex/c.jsonl': [session('main'), event('task_started'), tokens(1, 1), tokens(2, 4)],
  });
  const threads = (path: string) =>
    tasksOf(readHistory([join(folder, path)])).map(({ events }: any) =>
      events.map(({ subagent = '-' }) => subagent).join(' '),
    );
  expect(threads('s.jsonl')).toEqual(['- - - - -', '- x - - - -']);
  expect(threads('codex')).toEqual(['- child grandchild -']);
  expect(threads('codex/b.jsonl')).toEqual(['child']);
});

it('counts once what a copy, a link or a fork repeats', () => {
  const folder = folderWith({
    'a.jsonl': claudeTask('first'),
    'b.jsonl': claudeTask('first').slice(0, 3),
    'c.jsonl': [...claudeTask('fork'), ...claudeTask('fork', 10)],
    'd.jsonl': [...claudeTask('first'), ...claudeTask('resumed', 20)],
  });
  symlinkSync(folder, join(folder, 'loop'));
  const tasks = tasksOf(readHistory([folder, join(folder, 'a.jsonl')]));
  expect(tasks.map(({ task }: any) => `${task.conversation} ${task.prompt}`)).toEqual([
    'first 0',
    'fork 1',
    'resumed 0',
  ]);
  expect(totalsOf(tasks).requests).toBe(9);
});

describe('a file as people save it', () => {
  const forms: Record<string, (text: string) => string | Buffer> = {
    'with a byte order mark': (text) => `\uFEFF${text}`,
    'with CRLF and blank lines': (text) => `\r\n${text.replaceAll('\n', '\r\n\r\n')}`,
    'without a last line break': (text) => text.trimEnd(),
    'with counts as text': (text) => text.replace(/("\w*(?:[Tt]okens|input|output|cached)": ?)(\d+)/g, '$1"$2"'),
    "with Python's numbers": (text) => text.replace(/^\{/gm, '{"limit": Infinity, "cost": NaN,'),
    'in UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  };
  const run = sameRunInEveryFormat();
  const texts = Object.entries(run).map(
    ([name, each]) => [name, Array.isArray(each) ? jsonLines(each) : JSON.stringify(each, null, 1)] as const,
  );

  it.each(Object.entries(forms))('reads the same %s', (_, form) => {
    const history = read(Object.fromEntries(texts.map(([name, text]) => [name, form(text)])), { repo: 'r' });
    expect(tasksOf(history)).toHaveLength(texts.length);
    expect(history).toEqual(read(run, { repo: 'r' }));
  });
});

it('loses only what is damaged, and names each file that is no transcript', () => {
  const lines = jsonLines([{ type: 'from-the-future' }, ...claudeTask('s'), claudeRows('s').answer(9)]);
  const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  const history = read({
    'cut.jsonl': `"text":"end of a line"}\n${lines.slice(0, -20)}`,
    'cut.json': JSON.stringify(sameRunInEveryFormat()['opencode.json'], null, 1).slice(0, -20),
    'deep.jsonl': jsonLines([
      ...claudeRows('d').call(50, 'Read', { a: 'DEEP' }, ''),
      claudeRows('d').answer(51),
    ]).replace('"DEEP"', deep),
    'empty.jsonl': '',
    'homeless.json': sameRunInEveryFormat()['openhands.json'],
    'image.json': Buffer.from([0x89, 0x50, 0, 0xff]),
    'package.json': { name: 'shop' },
  });
  expect(totalsOf(tasksOf(history)).requests).toBe(5);
  expect(named(history.warnings)).toEqual([
    'cut.jsonl has damaged lines (2); the rest was read',
    'deep.jsonl has damaged lines (1); the rest was read',
  ]);
  expect(named(history.skipped)).toEqual([
    'cut.json is no transcript: it is not JSON, or it was cut short',
    'empty.jsonl is empty',
    'homeless.json does not say which repository it is from; name one with --repo',
    'image.json is no transcript: it is not JSON, or it was cut short',
    'package.json is JSON, but no transcript of a known agent',
  ]);
});

describe('labels', () => {
  const runs = {
    'a.traj.jsonl': claudeTask('a'),
    'b.jsonl': claudeTask('b', 10),
    'constructor.jsonl': claudeTask('c', 20),
  };
  const labelled = (content: unknown) =>
    read(runs, { labels: join(folderWith({ 'labels.json': content }), 'labels.json') });

  it('report the outcome of the runs that they name', () => {
    const tasks = tasksOf(labelled('\uFEFF{"A": true,\r\n "b.jsonl": "False", "gone": null}'));
    expect(tasks.map(({ success }: any) => success)).toEqual([true, false, undefined]);
  });

  it('tell apart the tasks of a repository with a dot in its name', () => {
    const files = { 'acme__chart.js-1.jsonl': claudeTask('a'), 'acme__chart.js-2.traj.jsonl': claudeTask('b', 10) };
    const folder = folderWith({ 'labels.json': { 'acme__chart.js-1': true, 'acme__chart.js-2': false } });
    const tasks = tasksOf(read(files, { labels: join(folder, 'labels.json') }));
    expect(tasks.map(({ success }: any) => success)).toEqual([true, false]);
  });

  it('say what is wrong with them', () => {
    expect(() => labelled('a,true')).toThrow('is no JSON like');
    expect(() => labelled('["a"]')).toThrow('must be a JSON object such as');
    expect(() => labelled({ a: 'maybe' })).toThrow('"a" must be true, false or null');
    expect(() => labelled({ a: true, A: false })).toThrow('"a" is both true and false');
    expect(() => read(runs, { labels: '/gone.json' })).toThrow('/gone.json does not exist');
    expect(named(labelled({ other: true }).warnings)).toEqual([expect.stringContaining('labels no task')]);
  });
});
