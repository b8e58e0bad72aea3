import { limits } from '@economizer/contracts/limits';
import { isSideThread } from '@economizer/contracts/side-threads';
import type { TraceEvent } from '@economizer/contracts/trace';
import { hashOf } from '@economizer/contracts/hash';
import { withoutCopies } from './copies';
import { labelOf, type Labels } from './labels';
import type { Source, SourceTask } from './source';

export interface Entry {
  source: Source;
  task: SourceTask;
  /** What its subagents did, from transcripts of their own. */
  threads: SourceTask[];
  success?: boolean;
  /** The task's events with those that count for another task, where it has both kinds. */
  withCopies?: TraceEvent[];
}

const keyOf = ({ agent }: Source, id = ''): string => `${agent} ${id}`;

/** Each task once, though a file may be given twice or in two formats. The tasks of older files come first. */
function distinctTasks(sources: readonly Source[], labels: Labels): Entry[] {
  const byId = new Map<string, Entry>();
  for (const source of sources) {
    const { tasks } = source;
    for (const task of tasks) {
      const id = keyOf(source, `${task.prompt} ${task.conversation}`);
      const known = byId.get(id);
      const success = (task === tasks.at(-1) ? labels.get(labelOf(source.file)) : undefined) ?? known?.success;
      const isFuller = !known || task.events.length > known.task.events.length;
      byId.set(id, isFuller ? { source, task, threads: [], success } : { ...known, success });
    }
  }
  return [...byId.values()];
}

const isOfSubagent = (event: TraceEvent): boolean =>
  event.type !== 'catalog' && event.subagent !== undefined && !isSideThread(event.subagent);

/** Of a conversation's tasks, in order, the one that was under way at a time. */
function runningAt(entries: readonly Entry[], at = Infinity): Entry | undefined {
  return entries.findLast(({ task }) => (task.startedAt ?? 0) <= at) ?? entries[0];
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
  const inline = new Set(entries.filter(({ task }) => task.events.some(isOfSubagent)));

  return threads.filter((source) => {
    let parent = keyOf(source, source.thread?.parent);
    // A subagent may have been started by another.
    for (let depth = 0; depth < limits.nesting && byName.has(parent); depth++) {
      parent = keyOf(source, byName.get(parent)?.thread?.parent);
    }
    for (const task of source.tasks) {
      const parentTask = runningAt(conversations.get(parent) ?? [], task.startedAt);
      if (!parentTask) return true;
      const thread = `${parent} ${source.thread?.name ?? ''} ${task.prompt} ${task.startedAt ?? 0}`;
      if (attached.size < attached.add(thread).size && !inline.has(parentTask)) parentTask.threads.push(task);
    }
    return false;
  });
}

/** A subagent without its conversation becomes one, so that its spend counts. Nobody knows how the real task ended. */
function asOwnConversation(source: Source): Source {
  const conversation = hashOf(source.thread, source.tasks[0]?.startedAt);
  const tasks = source.tasks.map((task) => ({
    ...task,
    conversation,
    header: { ...task.header, conversation },
    ending: 'interrupted' as const,
  }));
  return { ...source, tasks };
}

function seenBefore(): (request: string) => boolean {
  const seen = new Set<string>();
  return (request) => seen.size === seen.add(request).size;
}

/** The tasks of these transcripts, each with its subagents, and each request in only one of them. */
export function tasksIn(sources: readonly Source[], labels: Labels): Entry[] {
  // Of a conversation and its fork, the older file is the original.
  const byAge = sources.toSorted((a, b) => a.createdAt - b.createdAt);
  const entries = distinctTasks(
    byAge.filter(({ thread }) => !thread),
    labels,
  );
  const withFiles = new Set(sources.flatMap(({ thread, isQuoted }) => (thread && !isQuoted ? thread.name : [])));
  const threads = byAge.filter(({ thread, isQuoted }) => thread && !(isQuoted && withFiles.has(thread.name)));
  entries.push(...distinctTasks(attachThreads(entries, threads).map(asOwnConversation), new Map()));

  const recorded = new Map(entries.map((entry) => [entry, entry.task.events]));
  const isCopy = seenBefore();
  // A side question's transcript copies the main thread, so main threads come first.
  const all = [...entries.map(({ task }) => task), ...entries.flatMap((entry) => entry.threads)];
  for (const task of all) {
    task.events = withoutCopies(task.events, isCopy);
    if (task.events.length === 0) task.gaps = [];
    else if (task.subagents.some((name) => !withFiles.has(name))) task.gaps.push('subagent-missing');
  }
  for (const [entry, events] of recorded) {
    const own = entry.task.events.length;
    if (own > 0 && own < events.length) entry.withCopies = withoutCopies(events, seenBefore());
  }
  return entries.filter(({ task, threads: own }) => [task, ...own].some(({ events }) => events.length > 0));
}
