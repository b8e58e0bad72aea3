import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { readHistory } from '@economizer/traces/history/history';
import { notesOn, totalsOf } from '@economizer/traces/history/totals';
import { economizer, economizerJson } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { claudeRows, claudeTask, folderWith } from '../harness/transcripts';

const fixture = (...path: string[]) => join(__dirname, 'fixtures/totals', ...path);
const text = (...path: string[]) => readFileSync(fixture(...path), 'utf8');
const tasksIn = (...paths: string[]) => readHistory(paths).repos.flatMap(({ tasks }) => tasks);
const usd = (amount: number) => expect.closeTo(amount, 6);

function openCodeDatabase(sql: string) {
  const folder = scratchFolder();
  const database = new Database(join(folder, 'opencode.db'));
  database.exec(sql);
  database.close();
  return folder;
}

it.concurrent.each([
  ['claude-advisor', { tokens: { input: 110_000, output: 6_000 }, costUsd: usd(0.67) }],
  ['claude-fast-mode', { costUsd: usd(1.5) }],
  [
    'claude-gateway-one-message-id',
    { tasks: 2, requests: 3, tokens: { input: 60_000, output: 600 }, costUsd: usd(0.189) },
  ],
  ['codex-priority-tier', { costUsd: usd(2.5 * 0.53) }],
  ['model-suffix-priced-as-base/fast.jsonl', { costUsd: usd(3) }],
  ['model-suffix-priced-as-base/free.jsonl', { costUsd: 0, unpricedRequests: 0 }],
  ['model-suffix-priced-as-base/local.jsonl', { costUsd: null, unpricedModels: ['deepseek-r1:8b'] }],
  ['codex-fork-no-turn-ids', { tasks: 2, tokens: { input: 110_000 }, costUsd: usd(0.583) }],
  [
    'copilot-shutdown-totals',
    {
      tokens: { input: 10_000, cacheRead: 500_000, cacheWrite: 50_000, output: 1_000 },
      costUsd: usd(0.3825),
      notes: [expect.stringContaining('recorded only totals')],
    },
  ],
])('replays %s', async (name, totals) => {
  expect(await economizerJson(['replay', fixture(name)])).toMatchObject(totals);
});

it.each([
  ['claude-subagent-in-progress-rows', { requests: 2, tokens: { cacheWrite: 1_000_000 } }],
  ['codex-subagent-without-parent', { requests: 2, tokens: { input: 200_000 } }],
  ['pi-compaction-usage', { tasks: 1, tokens: { input: 190_010 } }],
])('counts all of %s', (name, totals) => {
  expect(totalsOf(tasksIn(fixture(name)))).toMatchObject(totals);
});

it('marks a replayed row that is partly priced', async () => {
  const { stdout } = await economizer(['replay', fixture('model-suffix-priced-as-base')]);
  expect(stdout).toMatch(/Spent +\$3\.00 \(partly priced\).*By repository.*\$3\.00 \(partly priced\)/s);
});

it("keeps Codex's tier", () => {
  expect(tasksIn(fixture('codex-priority-tier'))[0]?.events).toMatchObject([{ tier: 'priority' }]);
});

it('finds a compressed rollout in the history', async () => {
  const env = { CODEX_HOME: fixture('codex-compressed-rollout') };
  expect(await economizerJson(['replay'], { env })).toMatchObject({ tasks: 2, costUsd: usd(0.583), skipped: [] });
});

it('counts a subagent once that is in progress rows and in a file of its own', () => {
  const main = text('claude-subagent-in-progress-rows', 's1.jsonl');
  const quoted = JSON.parse(main.split('\n')[2]!).data.message;
  const own = { ...quoted, isSidechain: true, agentId: 'a1', timestamp: '2026-07-01T10:01:59.000Z' };
  const tasks = tasksIn(folderWith({ 's1.jsonl': main, 's1/subagents/agent-a1.jsonl': [own] }));
  expect([totalsOf(tasks).requests, notesOn(tasks)]).toEqual([2, []]);
});

it.each([
  ['a', 'b'],
  ['b', 'a'],
])('counts a fork within a task, with %s before %s', (...names) => {
  const files = Object.fromEntries(
    names.map((name, at) => [`${at}.jsonl`, text('claude-fork-within-task', `${name}.jsonl`)]),
  );
  expect(totalsOf(tasksIn(folderWith(files))).requests).toBe(2);
});

it('counts only what a side question adds to its copy of the conversation', () => {
  const aside = { isSidechain: true, agentId: 'aside_question-1' };
  const folder = folderWith({
    's.jsonl': claudeTask('s'),
    's/subagents/agent-aside_question-1.jsonl': [...claudeTask('s', 0, aside), claudeRows('s', aside).answer(9)],
  });
  expect(tasksIn(folder).map(({ events }) => events.map(({ type }) => type).join())).toEqual([
    'request,call,request,call,request,request',
  ]);
});

describe("OpenCode's newer tables", () => {
  it.each([
    ['upgraded', { tasks: 2, tokens: { input: 110_000, output: 2_000 } }],
    ['fresh', { tasks: 1, tokens: { input: 100_000, output: 1_000 } }],
  ])('are read in a database that is %s', (name, totals) => {
    expect(totalsOf(tasksIn(openCodeDatabase(text('opencode-2-database', name, 'make.sql'))))).toMatchObject(totals);
  });

  it('count a session once that the upgrade copied, with its calls', () => {
    const state = { status: 'completed', input: { command: 'make' }, content: [{ text: 'no' }], metadata: { exit: 2 } };
    const reply = {
      time: { created: 1788256801000 },
      model: { id: 'claude-sonnet-4-6' },
      tokens: { input: 10_000, output: 1_000 },
      content: [{ type: 'tool', name: 'shell', state }],
    };
    const tasks = tasksIn(
      openCodeDatabase(`${text('opencode-2-database', 'upgraded', 'make.sql')}
        insert into session_v2 select id, null, null, directory, version, null, time_created from session;
        insert into session_message values ('c', 'a', 'assistant', 1, 0, '${JSON.stringify(reply)}');`),
    );
    expect(totalsOf(tasks)).toMatchObject({ tasks: 2, requests: 2 });
    expect(tasks[0]?.events[1]).toMatchObject({ command: 'make', exitCode: 2, status: 'failed' });
  });
});

it('says beside the total that a version logged placeholders for its output', async () => {
  const rows = claudeRows('s');
  const folder = folderWith({
    's.jsonl': [rows.prompt(0), ...rows.call(1, 'Write', { content: 'x = 1\n'.repeat(7_000) }, 'ok')],
  });
  const [replayed, imported] = await Promise.all([
    economizer(['replay', folder]),
    economizer(['import', '--dry-run', folder]),
  ]);
  for (const shown of [replayed.stdout, imported.stderr])
    expect(shown).toContain('In 1 task, the agent logged fewer output tokens');
});

it('names a misspelt key of a catalog', async () => {
  const folder = folderWith({ 's.jsonl': claudeTask('s'), 'catalog.json': '[{"name": "Bash", "token": 943}]' });
  const { code, stderr } = await economizer(['replay', 's.jsonl', '--catalog', 'catalog.json'], { cwd: folder });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Unrecognized key: "token"')]);
});

it("takes an older transcript for a subscription's only in a subscriber's history, with the hour's cache", () => {
  const hour = (session: string, second: number) => {
    const rows = claudeRows(session);
    return [rows.reply(second, {}, { usage: { ...rows.usage, cache_creation: { ephemeral_1h_input_tokens: 20 } } })];
  };
  const history = { '.claude/projects/p/a.jsonl': hour('a', 0), '.claude/projects/p/b.jsonl': claudeTask('b', 10) };
  const billed = (billingType: string) =>
    tasksIn(join(folderWith({ ...history, '.claude.json': { oauthAccount: { billingType } } }), '.claude')).map(
      ({ task }) => task.billing,
    );
  expect(billed('stripe_subscription')).toEqual(['subscription', undefined]);
  expect(billed('prepaid')).toEqual([undefined, undefined]);
});

describe('one repository, one key', () => {
  it('for deleted worktrees, also where only another transcript of the folder names it', () => {
    const silent = claudeTask('w3', 0, { cwd: '/home/ann/conductor/workspaces/shop/city1' });
    const { repos } = readHistory([fixture('deleted-worktrees'), folderWith({ 'w3.jsonl': silent })]);
    expect(repos.map(({ repo, tasks }) => [repo, tasks.length])).toEqual([['github.com/acme/shop', 3]]);
  });

  it('for every spelling of a remote', async () => {
    const HOME = folderWith({
      '.gitconfig': `${text('remote-spellings', 'gitconfig')}[include]\n\tpath = ~/.mirror\n`,
      '.mirror': '[url "https://mirror.example.com/"]\n\tinsteadOf = https://github.com/\n[url "ret:"] insteadOf = r/',
      '.ssh/config': `Include conf.d/*\n${text('remote-spellings', 'ssh-config')}Host git.example.com\n  HostName 10.0.0.5\n`,
      '.ssh/conf.d/work': 'host ret other\r\n  hostname=git.example.com\r\n',
    });
    const remotes = [
      ...text('remote-spellings', 'remotes.txt').match(/^[^#\n].*/gm)!,
      'git@ret:ret/shop.git',
      'r/ret/shop',
    ];
    const files = remotes.map((url, at) => {
      const cwd = folderWith({ '.git/config': `[remote "origin"]\n\turl = ${url}\n` });
      return [`${at}.jsonl`, claudeTask(`s${at}`, 10 * at, { cwd })];
    });
    const { repos } = await economizerJson(['import', '--dry-run', folderWith(Object.fromEntries(files))], {
      env: { HOME },
    });
    expect(repos.map(({ repo, tasks }: any) => [repo, tasks])).toEqual([
      ['dev.azure.com/acme/retail/_git/shop', 3],
      ['git.example.com/ret/shop', 4],
      ['github.com/acme/shop', 4],
    ]);
  });

  it("for a fork of the organisation's repository, but not for the organisation's fork of another's", () => {
    const clone = (at: number, origin: string, upstream?: string) => {
      const cwd = scratchFolder();
      const git = (...args: string[]) =>
        execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, stdio: 'ignore' });
      git('init');
      git('remote', 'add', 'origin', `git@github.com:${origin}`);
      if (upstream) git('remote', 'add', 'upstream', `git@github.com:${upstream}`);
      return claudeTask(`s${at}`, 10 * at, { cwd });
    };
    const forks = folderWith({
      'a.jsonl': clone(1, 'ann/shop', 'acme/shop'),
      'b.jsonl': clone(2, 'acme/lib', 'other/lib'),
    });
    const keys = (paths: string[], organisation?: string[]) =>
      readHistory(paths, { organisation }).repos.map(({ repo }) => repo.slice(11));
    expect(keys([forks], ['github.com/acme/*'])).toEqual(['acme/lib', 'acme/shop']);
    expect(keys([forks])).toEqual(['acme/lib', 'ann/shop']);
    expect(keys([forks, folderWith({ 'c.jsonl': clone(3, 'acme/shop') })])).toEqual(['acme/lib', 'acme/shop']);
  });
});
