import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isLocal } from '@economizer/network/loopback';
import type { ApiClient } from '@economizer/network/api-client';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { matchesAny, organisationOf } from '@economizer/contracts/repository';
import type { TraceBatch } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { notesOn, totalsOf } from '@economizer/traces/history/totals';
import { connect } from '../server/connect';
import { Progress } from '../terminal/progress';
import { type JsonOption, report } from '../terminal/report';
import { type ImportResult, renderImport, renderProblems, renderTotals } from './import.view';
import { read } from './read';
import { deliver, type SendResult, untilLearned } from './send';

interface ImportOptions extends JsonOption {
  labels?: string;
  repo?: string;
  dryRun?: boolean;
  wait?: boolean;
}

/** Repositories are independent of each other, so this many are sent at once. */
const concurrency = 4;
const firstAnswerMs = 10_000;
const optionalAnswerMs = 2_000;

/** Also fails on a wrong address or token before any file is read. */
async function scopeOf(
  api: ApiClient,
  paths: string[],
  { dryRun }: ImportOptions,
): Promise<{ sent: string[]; organisation?: string[] }> {
  const isLimited = paths.length === 0 && !isLocal(api.url);
  // A dry run does without a server, unless that decides what is sent.
  const isOptional = dryRun && !isLimited;
  const asking = api.call(whoAmI, {}, AbortSignal.timeout(isOptional ? optionalAnswerMs : firstAnswerMs));
  const me = isOptional ? await asking.catch(() => undefined) : await asking;
  return { sent: isLimited && me ? me.capture : ['*'], organisation: me && organisationOf(me) };
}

async function send(api: ApiClient, batches: TraceBatch[][], wait = false): Promise<SendResult[]> {
  const deliveries: SendResult[] = [];
  const sending = new Progress('Sending', batches.flat().length);
  const queue = batches.entries();
  const worker = async (): Promise<void> => {
    for (const [at, own] of queue) deliveries[at] = await deliver(api, own, () => sending.advance());
  };
  await Promise.all(Array.from({ length: concurrency }, worker)).finally(() => sending.clear());

  const learning = new Progress('Learning', batches.length);
  for (const [at, { head }] of wait ? deliveries.entries() : []) {
    learning.advance();
    await untilLearned(api, batches[at]?.[0]?.repo ?? '', head);
  }
  learning.clear();
  return deliveries;
}

async function printBatches(batches: TraceBatch[]): Promise<void> {
  for (const batch of batches) {
    if (!process.stdout.write(`${JSON.stringify(batch)}\n`)) await once(process.stdout, 'drain');
  }
}

export async function importRuns(paths: string[], options: ImportOptions): Promise<void> {
  if (options.repo !== undefined && paths.length === 0) {
    throw new Error(
      '--repo would put all of your history into one repository. Name the transcripts that belong to it.',
    );
  }
  const api = connect();
  const { sent: patterns, organisation } = await scopeOf(api, paths, options);
  const { repos: found, withCopies, ...history } = read(paths, { ...options, organisation });
  const repos = found.filter(({ repo }) => matchesAny(patterns, repo));
  const batches = repos.map(({ repo, tasks }) =>
    batchesOf(
      repo,
      tasks.map((task) => withCopies.get(task) ?? task),
    ),
  );
  const deliveries = options.dryRun ? [] : await send(api, batches, options.wait);

  const result: ImportResult = {
    ...totalsOf(repos.flatMap(({ tasks }) => tasks)),
    notes: notesOn(repos.flatMap(({ tasks }) => tasks)),
    ...history,
    repos: repos.map(({ repo, tasks }, at) => {
      const { added, corrected, ignored, refused } = deliveries[at] ?? {};
      return { repo, ...totalsOf(tasks), added, corrected, ignored, refused };
    }),
    withheld: found.filter(({ repo }) => !matchesAny(patterns, repo)).map(({ repo }) => repo),
  };
  process.stderr.write(renderProblems(result));
  if (found.length === 0) {
    const where = paths.length > 0 ? 'there' : "in the agents' history folders. Name a file or folder";
    throw new Error(`No task to import was found ${where}.`);
  }
  if (deliveries.some(({ refused }) => refused !== undefined) || !paths.every(existsSync)) process.exitCode = 1;

  if (!options.dryRun) report(options, result, renderImport);
  else if (options.json) report(options, { ...result, batches: batches.flat() }, renderTotals);
  else {
    await printBatches(batches.flat());
    process.stderr.write(`Nothing was sent. ${renderTotals(result)}\n`);
  }
}
