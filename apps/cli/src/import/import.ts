import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isLocal } from '@economizer/network/loopback';
import type { ApiClient } from '@economizer/network/api-client';
import type { Grant } from '@economizer/contracts/access';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { matchesAny, organisationOf } from '@economizer/contracts/repository';
import type { TraceBatch } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { notesOn, totalsOf } from '@economizer/traces/history/totals';
import { mayBeReadLater } from '@economizer/traces/history/files';
import { connect } from '../server/connect';
import { Progress } from '../terminal/progress';
import { type JsonOption, report } from '../terminal/report';
import { type ImportResult, renderImport, renderProblems, renderTotals } from './import.view';
import { type Imported, LastImport } from './last-import';
import { read } from './read';
import { deliver, forEachRepo, type SendResult, untilLearned } from './send';

interface ImportOptions extends JsonOption {
  labels?: string;
  repo?: string;
  dryRun?: boolean;
  wait?: boolean;
}

/** Patterns: of the repositories to send, and of the organisation's. */
interface Scope {
  sent: string[];
  organisation?: string[];
  /** Who sends. Only a task's owner or an admin can correct it. */
  grant?: Grant;
}

const firstAnswerMs = 10_000;
const optionalAnswerMs = 2_000;

/** Also fails on a wrong address or token before any file is read. */
async function scopeOf(api: ApiClient, paths: string[], { dryRun }: ImportOptions): Promise<Scope> {
  const isLimited = paths.length === 0 && !isLocal(api.url);
  // A dry run does without a server, unless that decides what is sent.
  const isOptional = dryRun && !isLimited;
  const asking = api.call(whoAmI, {}, AbortSignal.timeout(isOptional ? optionalAnswerMs : firstAnswerMs));
  const me = isOptional ? await asking.catch(() => undefined) : await asking;
  return { sent: isLimited && me ? me.capture : ['*'], organisation: me && organisationOf(me), grant: me?.grant };
}

function send(api: ApiClient, batches: TraceBatch[][]): Promise<SendResult[]> {
  const sending = new Progress('Sending', batches.flat().length);
  return forEachRepo(batches, (own) => deliver(api, own, () => sending.advance())).finally(() => sending.clear());
}

async function waitForLearners(api: ApiClient, { heads }: Imported): Promise<void> {
  const learning = new Progress('Learning', heads.length);
  for (const { repo, head } of heads) {
    learning.advance();
    await untilLearned(api, repo, head);
  }
  learning.clear();
}

async function printBatches(batches: TraceBatch[]): Promise<void> {
  for (const batch of batches) {
    if (!process.stdout.write(`${JSON.stringify(batch)}\n`)) await once(process.stdout, 'drain');
  }
}

async function readAndSend(
  api: ApiClient,
  paths: string[],
  options: ImportOptions & Scope,
): Promise<Imported & { batches: TraceBatch[] }> {
  const { repos: found, withCopies, folders, ...history } = read(paths, options);
  const repos = found.filter(({ repo }) => matchesAny(options.sent, repo));
  const batches = repos.map(({ repo, tasks }) =>
    batchesOf(
      repo,
      tasks.map((task) => withCopies.get(task) ?? task),
    ),
  );
  const deliveries = options.dryRun ? [] : await send(api, batches);

  const result: ImportResult = {
    ...totalsOf(repos.flatMap(({ tasks }) => tasks)),
    notes: notesOn(repos.flatMap(({ tasks }) => tasks)),
    ...history,
    repos: repos.map(({ repo, tasks }, at) => {
      const { added, corrected, ignored, refused } = deliveries[at] ?? {};
      return { repo, ...totalsOf(tasks), added, corrected, ignored, refused };
    }),
    withheld: found.filter(({ repo }) => !matchesAny(options.sent, repo)).map(({ repo }) => repo),
  };
  const heads = repos.map(({ repo }, at) => ({ repo, head: deliveries[at]?.head ?? 0 }));
  return { result, heads, folders, batches: batches.flat() };
}

const wasRefused = ({ repos }: ImportResult): boolean => repos.some(({ refused }) => refused !== undefined);

function reportProblems(result: ImportResult, paths: string[]): void {
  process.stderr.write(renderProblems(result));
  if (result.repos.length + result.withheld.length === 0) {
    const where = paths.length > 0 ? 'there' : "in the agents' history folders. Name a file or folder";
    throw new Error(`No task to import was found ${where}.`);
  }
  if (wasRefused(result) || !paths.every(existsSync)) process.exitCode = 1;
}

async function dryRun(api: ApiClient, paths: string[], options: ImportOptions & Scope): Promise<void> {
  const { result, batches } = await readAndSend(api, paths, options);
  reportProblems(result, paths);
  if (options.json) report(options, { ...result, batches }, renderTotals);
  else {
    await printBatches(batches);
    process.stderr.write(`Nothing was sent. ${renderTotals(result)}\n`);
  }
}

export async function importRuns(paths: string[], options: ImportOptions): Promise<void> {
  const { labels, repo } = options;
  if (repo !== undefined && paths.length === 0) {
    throw new Error(
      '--repo would put all of your history into one repository. Name the transcripts that belong to it.',
    );
  }
  const api = connect();
  const scope = await scopeOf(api, paths, options);
  if (options.dryRun) return dryRun(api, paths, { ...options, ...scope });

  const last = new LastImport(api, paths, { labels, repo, ...scope });
  let imported = await last.ifUnchanged();
  if (!imported) {
    const { batches, ...sent } = await readAndSend(api, paths, { ...options, ...scope });
    if (!wasRefused(sent.result) && !sent.result.skipped.some(mayBeReadLater)) await last.save(sent);
    imported = sent;
  }
  if (options.wait) await waitForLearners(api, imported);
  reportProblems(imported.result, paths);
  report(options, imported.result, renderImport);
}
