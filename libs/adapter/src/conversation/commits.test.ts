import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { authorshipIdOf } from '@economizer/contracts/hash';
import { captureCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import { request } from '../../../../test/harness/batches';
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

function commit(file: string, env = {}) {
  writeFileSync(join(root, file), String(Math.random()));
  git(['add', file]);
  git(['commit', '-qm', 'Work'], env);
  return git(['rev-parse', 'HEAD']);
}

function conversation(mode = 'interactive') {
  const parts: any[] = [];
  const pin = { tasks: 0, assignment: { applied: {} } };
  const setup: any = { root, audience: { repo: 'r', agent: 'copilot', mode }, pin };
  const trace = new Trace('c', setup, { add: (batch) => parts.push(...batch.parts) } as any, () => undefined);
  trace.begin(0, {});
  trace.add(request());
  const call = (kind: any, input: object) =>
    trace.add(captureCall({ tool: 'tool', kind, input, output: '', status: 'ok', ...input }, new Workspace(root)));
  const commits = () => {
    trace.end();
    trace.send(false);
    return parts.at(-1).end.commits;
  };
  return { call, commits };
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

it('records what the agent commits itself, whichever way the files were changed', () => {
  const { call, commits } = conversation();
  call('shell', { command: 'git add -A && git -c user.name=t commit -m "Work"' });
  const sha = commit('generated.ts');
  expect(commits()).toContain(sha);
});

it('records none outside a clone, and does not look in a headless run', () => {
  rmSync(join(root, '.git'), { recursive: true });
  const { call, commits } = conversation();
  call('shell', { command: 'git commit -m "Work"' });
  expect(commits()).toEqual([]);
  expect(conversation('headless').commits()).toBeUndefined();
});
