import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { authorshipIdOf } from '@economizer/contracts/hash';
import { captureCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import { request } from '../../../../test/harness/batches';
import { reportLateCommits } from './late-commits';
import { Trace } from './trace';

let root: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'commits-'));
  git(['init', '-q', '-b', 'main']);
});
afterEach(() => rmSync(root, { recursive: true }));

const git = (args: string[], env = {}) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=Dev@example.com', ...args], {
    cwd: root,
    env: { PATH: process.env.PATH, ...env },
    encoding: 'utf8',
  }).trim();

function commit(file: string, env = {}, content = String(Math.random())) {
  writeFileSync(join(root, file), content);
  git(['add', file]);
  git(['commit', '-qm', 'Work'], env);
  return git(['rev-parse', 'HEAD']);
}

function conversation(mode = 'interactive') {
  const parts: any[] = [];
  const pin = { tasks: 0, assignment: { applied: {} } };
  const service: any = { uncommittedFolder: join(root, '.git', 'uncommitted'), options: {} };
  const add = (batch) => parts.push(...batch.parts);
  const outbox: any = { add, hold: add, release: () => undefined };
  const setup: any = { root, service, audience: { repo: 'r', agent: 'copilot', mode }, pin };
  const trace = new Trace('c', setup, outbox, () => undefined);
  trace.begin(0, {});
  trace.add(request());
  const call = (kind: any, input: object) =>
    trace.add(captureCall({ tool: 'tool', kind, input, output: '', status: 'ok', ...input }, new Workspace(root)));
  const commits = () => {
    trace.end();
    trace.send(false);
    return parts.at(-1).end.commits;
  };
  const late = async () => {
    const sent = parts.length;
    await reportLateCommits(service, outbox);
    return parts.slice(sent);
  };
  return { call, commits, late, close: () => trace.close() };
}

it("records a person's later commit of a file that was edited, and neither older nor other commits", () => {
  commit('é b.ts', { GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z' });
  const { call, commits } = conversation();
  call('edit', { paths: [join(root, 'é b.ts')] });
  commit('other.ts');
  expect(commits()).toEqual([]);

  const written = '2026-06-10T09:00:00Z';
  const sha = commit('é b.ts', { GIT_AUTHOR_DATE: written });
  git(['checkout', '-q', '-b', 'next']);
  expect(commits()).toEqual([sha, authorshipIdOf('dev@example.com', Date.parse(written))]);
});

it("records a person's commit of a new file, whose name the trace withholds", () => {
  commit('old.ts');
  const { call, commits } = conversation();
  call('edit', { paths: [join(root, 'quarterly-zebra.ts')] });
  const sha = commit('quarterly-zebra.ts');
  expect(commits()).toContain(sha);
});

it('records, once, a commit after the close that holds a file as it was left, and none of work that was done again', async () => {
  const { call, close, late } = conversation();
  for (const file of ['gone.ts', 'é b.ts', 'redone.ts']) call('edit', { paths: [join(root, file)] });
  for (const file of ['é b.ts', 'redone.ts']) writeFileSync(join(root, file), 'As it was left.');
  close();
  commit('redone.ts');
  expect(await late()).toEqual([]);

  const sha = commit('é b.ts', {}, 'As it was left.');
  expect(await late()).toMatchObject([{ from: 4, events: [], end: { commits: [sha, expect.any(String)] } }]);
  expect(await late()).toEqual([]);
});

it.each(['interactive', 'headless'])(
  'records what the agent commits itself when %s, whichever way the files were changed',
  (mode) => {
    const { call, commits } = conversation(mode);
    call('shell', { command: 'git add -A && git -c user.name=t commit -m "Work"' });
    const sha = commit('generated.ts');
    expect(commits()).toContain(sha);
  },
);

it('records none outside a clone, or in a headless run that did not commit', () => {
  rmSync(join(root, '.git'), { recursive: true });
  const { call, commits } = conversation();
  call('shell', { command: 'git commit -m "Work"' });
  expect(commits()).toEqual([]);
  expect(conversation('headless').commits()).toBeUndefined();
});
