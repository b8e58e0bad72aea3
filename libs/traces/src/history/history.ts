import { limits } from '@economizer/contracts/limits';
import { repositoryKey } from '@economizer/contracts/repository';
import type { TraceEvent, TracePart } from '@economizer/contracts/trace';
import { name } from '../fields';
import { type FileProblem, findFiles, type FoundFile } from './files';
import { labelOf, type Labels, readLabels } from './labels';
import { type Contents, readSources, type Source, type SourceTask } from './source';
import { hostAt, inTimeOrder } from './threads';

export interface HistoryOptions {
  /** The path of a labels file. */
  labels?: string;
  /** The repository of every task, whatever the files say. */
  repo?: string;
  /** Gives `readSources` of each file, for a caller that shows progress or has threads to spare. */
  readFiles?: (files: readonly FoundFile[]) => Contents[];
}

export interface History {
  /** By name. Each task is one whole part, and they are in the order in which to learn from them. */
  repos: { repo: string; tasks: TracePart[] }[];
  /** How many transcripts were read. */
  files: number;
  skipped: FileProblem[];
  warnings: FileProblem[];
}

interface Entry {
  source: Source;
  task: SourceTask;
  /** The events of its subagents that have files of their own. */
  threads: TraceEvent[][];
  success?: boolean;
}

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const keyOf = ({ agent }: Source, id = ''): string => `${agent} ${id}`;

/** Each task once, though a file may be given twice or in two formats, and a fork copies its parent's tasks. */
function distinctTasks(sources: readonly Source[], labels: Labels): Entry[] {
  const byId = new Map<string, Entry>();
  const byOrigin = new Map<string, string>();
  // The older file is the original.
  for (const source of sources.toSorted((a, b) => a.createdAt - b.createdAt)) {
    const { tasks } = source;
    for (const task of tasks) {
      const own = keyOf(source, `${task.prompt} ${task.conversation}`);
      const id = (task.origin && byOrigin.get(task.origin)) ?? own;
      if (task.origin) byOrigin.set(task.origin, id);
      const known = byId.get(id);
      const success = (task === tasks.at(-1) ? labels.get(labelOf(source.file)) : undefined) ?? known?.success;
      const isFuller = !known || (id === own && task.events.length > known.task.events.length);
      byId.set(id, isFuller ? { source, task, threads: [], success } : { ...known, success });
    }
  }
  return [...byId.values()];
}

/** Gives each subagent's events to the task that started it. Returns the subagents whose conversation is absent. */
function attachThreads(entries: readonly Entry[], threads: readonly Source[]): Source[] {
  const conversations = new Map<string, Entry[]>();
  for (const entry of entries.toSorted((a, b) => a.task.prompt - b.task.prompt)) {
    const key = keyOf(entry.source, entry.task.conversation);
    (conversations.get(key) ?? conversations.set(key, []).get(key))?.push(entry);
  }
  const byName = new Map(threads.map((each) => [keyOf(each, each.thread?.name), each]));
  const attached = new Set<string>();
  // The stream of a run has its subagents in it already.
  const inline = new Set(entries.filter(({ task }) => task.events.some((each) => 'subagent' in each && each.subagent)));

  return threads.filter((source) => {
    let parent = keyOf(source, source.thread?.parent);
    // A subagent may have been started by another.
    for (let depth = 0; depth < limits.nesting && byName.has(parent); depth++) {
      parent = keyOf(source, byName.get(parent)?.thread?.parent);
    }
    for (const { events, startedAt } of source.tasks) {
      const host = hostAt(conversations.get(parent) ?? [], startedAt);
      if (!host) return true;
      const thread = `${parent} ${source.thread?.name ?? ''} ${startedAt ?? 0}`;
      if (attached.size < attached.add(thread).size && !inline.has(host)) host.threads.push(events);
    }
    return false;
  });
}

function partOf({ task, threads, success }: Entry): TracePart {
  const events = threads.length > 0 ? inTimeOrder([task.events, ...threads]) : task.events;
  return {
    task: task.header,
    // A transcript that has grown since an earlier import is another, fuller recording of its task.
    capture: `import-${events.length}`,
    from: 0,
    events,
    end: { reason: task.ending, at: task.lastAt },
    ...(success !== undefined && { success }),
  };
}

/** By task number where files are named for a benchmark's tasks, otherwise by time. */
function learningOrder(a: Entry, b: Entry): number {
  return (
    (a.source.number ?? Number.MAX_VALUE) - (b.source.number ?? Number.MAX_VALUE) ||
    (a.task.startedAt ?? 0) - (b.task.startedAt ?? 0) ||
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
      else skipped.push({ file, reason: 'does not say which repository it is from; name one with --repo' });
    }
    const damaged = found.reduce((sum, source) => sum + source.damaged, 0);
    if (damaged > 0) warnings.push({ file, reason: `has damaged lines (${damaged}); the rest was read` });
  }

  const entries = distinctTasks(
    sources.filter(({ thread }) => !thread),
    labels,
  );
  const orphans = attachThreads(
    entries,
    sources.filter(({ thread }) => thread),
  );
  for (const { file } of orphans)
    skipped.push({ file, reason: "is a subagent's; give its conversation's transcript too" });
  if (options.labels !== undefined && entries.every(({ success }) => success === undefined)) {
    warnings.push({ file: options.labels, reason: "labels no task; a label is a file's name up to its first dot" });
  }

  const byRepo = new Map<string, TracePart[]>();
  for (const entry of entries.sort(learningOrder)) {
    const { repo = '', file } = entry.source;
    const part = partOf(entry);
    if (part.events.length <= limits.eventsPerTask) (byRepo.get(repo) ?? byRepo.set(repo, []).get(repo))?.push(part);
    else warnings.push({ file, reason: `has a task of over ${limits.eventsPerTask} events, which was left out` });
  }
  const repos = Array.from(byRepo, ([repo, tasks]) => ({ repo, tasks })).sort((a, b) => compare(a.repo, b.repo));
  return { repos, files: sources.length - orphans.length, skipped, warnings };
}
