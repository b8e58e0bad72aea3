import { limits } from '@economizer/contracts/limits';
import { repositoryKey } from '@economizer/contracts/repository';
import type { TracePart } from '@economizer/contracts/trace';
import { name } from '../fields';
import { endOf } from '../readers/recording';
import { type FileProblem, findFiles, type FoundFile } from './files';
import { readLabels } from './labels';
import { settlePlaces } from './places';
import { type Contents, readSources, type Source } from './source';
import { type Entry, tasksIn } from './tasks';
import { inTimeOrder } from './threads';

export interface HistoryOptions {
  /** The path of a labels file. */
  labels?: string;
  /** The repository of every task, whatever the files say. */
  repo?: string;
  /** The patterns of the organisation's repositories, by which a fork is told from its upstream. */
  organisation?: readonly string[];
  /** Gives `readSources` of each file, for a caller that shows progress or has threads to spare. */
  readFiles?: (files: readonly FoundFile[]) => Contents[];
}

export interface History {
  /** By name. Each task is one whole part, and they are in the order in which to learn from them. */
  repos: { repo: string; tasks: TracePart[] }[];
  /**
   * For a task that begins with requests copied from another: the task with those copies, which is what to send. Only
   * the server knows under which of the two tasks an earlier import counted them.
   */
  withCopies: Map<TracePart, TracePart>;
  /** The checkouts whose remotes gave the repositories' names. */
  folders: string[];
  /** How many transcripts were read. */
  files: number;
  skipped: FileProblem[];
  warnings: FileProblem[];
}

const noRepository = 'does not say which repository it is from; name one with --repo';

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

function partOf({ task, threads, success }: Entry, own = task.events): TracePart {
  const all = [task, ...threads];
  const events = threads.length > 0 ? inTimeOrder([own, ...threads.map((each) => each.events)]) : own;
  return {
    task: task.header,
    // A transcript that has grown since an earlier import is another, fuller recording of its task.
    capture: `import-${events.length}`,
    from: 0,
    events,
    end: endOf({ ...task, gaps: [...new Set(all.flatMap(({ gaps }) => gaps))] }),
    ...(success !== undefined && { success }),
  };
}

/** By task number where files are named for a benchmark's tasks, otherwise by time. */
function learningOrder(a: Entry, b: Entry): number {
  return (
    (a.source.number ?? Number.MAX_VALUE) - (b.source.number ?? Number.MAX_VALUE) ||
    (a.task.startedAt ?? 0) - (b.task.startedAt ?? 0) ||
    Number(a.withCopies !== undefined) - Number(b.withCopies !== undefined) ||
    compare(a.source.file, b.source.file) ||
    a.task.prompt - b.task.prompt
  );
}

function repoFrom(given: string): string {
  const key = repositoryKey(given);
  if (name(key) !== key) throw new Error('--repo must be a key such as github.com/owner/name, or a git remote.');
  return key;
}

/** Reads the transcripts at and below `paths`; with no paths, the agents' own history for this user. */
export function readHistory(paths: readonly string[], options: HistoryOptions = {}): History {
  const given = options.repo === undefined ? undefined : repoFrom(options.repo);
  const labels = options.labels === undefined ? new Map<string, boolean>() : readLabels(options.labels);
  const { files, skipped } = findFiles(paths);
  const warnings: FileProblem[] = [];
  const sources: Source[] = [];
  const contents = options.readFiles?.(files) ?? [];
  for (const [at, { path: file }] of files.entries()) {
    const found = contents[at] ?? readSources(file);
    if (typeof found === 'string') {
      skipped.push({ file, reason: found });
      continue;
    }
    const used = found.filter((source) => source.tasks.length > 0);
    if (used.length === 0) skipped.push({ file, reason: 'records no request and no call' });
    for (const source of used) {
      source.repo = given ?? source.repo;
      if (source.repo !== undefined || source.thread) sources.push(source);
      else skipped.push({ file, reason: noRepository });
    }
    const damaged = found.reduce((sum, source) => sum + source.damaged, 0);
    if (damaged > 0) warnings.push({ file, reason: `has damaged lines (${damaged}); the rest was read` });
  }

  if (given === undefined) settlePlaces(sources, options.organisation);
  const entries = tasksIn(sources, labels);
  if (options.labels !== undefined && entries.every(({ success }) => success === undefined)) {
    warnings.push({ file: options.labels, reason: "labels no task; a label is a file's name up to its first dot" });
  }

  const byRepo = new Map<string, TracePart[]>();
  const withCopies = new Map<TracePart, TracePart>();
  for (const entry of entries.sort(learningOrder)) {
    const { repo, file } = entry.source;
    const part = partOf(entry);
    const whole = entry.withCopies ? partOf(entry, entry.withCopies) : part;
    if (whole !== part) withCopies.set(part, whole);
    if (repo === undefined) skipped.push({ file, reason: noRepository });
    else if (whole.events.length <= limits.eventsPerTask)
      (byRepo.get(repo) ?? byRepo.set(repo, []).get(repo))?.push(part);
    else warnings.push({ file, reason: `has a task of over ${limits.eventsPerTask} events, which was left out` });
  }
  const repos = Array.from(byRepo, ([repo, tasks]) => ({ repo, tasks })).sort((a, b) => compare(a.repo, b.repo));
  const folders = [...new Set(sources.flatMap(({ folder }) => folder ?? []))];
  return { repos, withCopies, folders, files: sources.filter(({ isQuoted }) => !isQuoted).length, skipped, warnings };
}
