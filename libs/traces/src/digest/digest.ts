import { withBothCacheFields } from '@economizer/contracts/cache-fields';
import type { Actor, Compaction, Digest, Step, Turn } from '@economizer/contracts/digest';
import { taskIdOf } from '@economizer/contracts/hash';
import { limits } from '@economizer/contracts/limits';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { CatalogTool, TaskEnd, TaskHeader, TraceEvent } from '@economizer/contracts/trace';
import { Edits } from './edits';
import { gapsOf } from './gaps';
import { dropImpossibleSizes, dropImpossibleUsage } from './plausible';
import { shareReportedCosts } from './reported-cost';
import { stepOf } from './step';
import { boundTurns } from './turns';

const stepsKeptAtEachEnd = 300;
const maxInterventions = 50;
const maxCompactions = 200;

/** All of one task's trace. */
export interface TaskTrace {
  task: TaskHeader;
  events: readonly TraceEvent[];
  /** Absent where it never arrived. */
  end?: TaskEnd;
  /** A reported outcome. */
  success?: boolean;
}

/** Agents tell of a summary's request before or after its compaction, so the two are paired by their order. */
function withSummaries(compactions: Compaction[], turns: readonly Turn[]): Compaction[] {
  const summaries = turns.filter(({ subagent }) => subagent === sideThreads.compaction);
  if (summaries.length !== compactions.length) return compactions;
  return compactions.map((compaction, at) => {
    const summary = summaries[at];
    return summary ? { ...compaction, summary: { model: summary.model, usage: summary.usage } } : compaction;
  });
}

/** What is kept of a task. A step's `turn` counts every request before it, those of subagents too. */
export function digestOf({ task, events, end, success: reported }: TaskTrace, actor: Actor): Digest {
  const turns: Turn[] = [];
  const steps: Step[] = [];
  const interventions: Digest['interventions'] = [];
  const compactions: Compaction[] = [];
  const calls = new Map<string, Digest['calls'][number]>();
  const catalog = new Map<string, CatalogTool>();
  /** By thread: where its latest request is in `turns`, and whether it has compacted since. */
  const latest = new Map<string | undefined, number>();
  const compacted = new Set<string | undefined>();
  /** Turns that made a call which did more than poll. */
  const working = new Set<Turn>();
  const usedEntries = new Set<string>();
  let listings: Digest['listings'];
  const edits = new Edits();
  let turnCount = 0;
  let lastAt: number | undefined;

  for (const event of events) {
    if (event.type === 'catalog') {
      for (const tool of event.tools) catalog.set(tool.name, { ...catalog.get(tool.name), ...tool });
      listings = event.listings ?? listings;
      continue;
    }
    if (event.at !== undefined) lastAt = Math.max(lastAt ?? 0, event.at);
    const number = latest.get(event.subagent) ?? Math.max(0, turns.length - 1);
    if (event.type === 'request') {
      const { type, ...request } = event;
      // A second spread would take a third of the whole digest's time.
      const turn: Turn = Object.assign(request, { readChars: 0, otherChars: 0 });
      dropImpossibleUsage(turn);
      if (event.subagent === undefined) turnCount++;
      if (compacted.delete(event.subagent)) turn.compacted = true;
      latest.set(event.subagent, turns.push(turn) - 1);
    } else if (event.type === 'call') {
      const step = stepOf(event, number);
      edits.follow(step);
      steps.push(step);
      if (event.entry) usedEntries.add(event.entry);
      calls.set(event.tool, { tool: event.tool, count: (calls.get(event.tool)?.count ?? 0) + 1 });
      const turn = turns[number];
      if (!turn) continue;
      if (step.kind === 'read') turn.readChars += event.outputChars;
      else turn.otherChars += event.outputChars;
      if (!event.polled) working.add(turn);
      if (!working.has(turn)) turn.polled = true;
      else if (turn.polled) delete turn.polled;
    } else if (event.type === 'compaction') {
      compacted.add(event.subagent);
      const { type, ...compaction } = event;
      compactions.push({ ...compaction, turn: turns.length });
    } else if (interventions.length < maxInterventions) {
      const { type, ...intervention } = event;
      interventions.push({ ...intervention, turn: number });
    }
  }

  shareReportedCosts(turns, end?.reportedCosts ?? []);
  const gaps = gapsOf({ events, end });
  const ending = end?.reason ?? 'abandoned';
  const endedAt = end?.at ?? lastAt;
  const success = reported ?? (ending === 'completed' && !edits.failCheck);
  const digest: Digest = {
    ...task,
    id: taskIdOf(task),
    actor,
    ending,
    outcome: { success, source: reported === undefined ? 'inferred' : 'reported' },
    events: turns.length + steps.length,
    turnCount,
    turns: boundTurns(turns),
    steps: steps.toSpliced(stepsKeptAtEachEnd, steps.length - 2 * stepsKeptAtEachEnd),
    calls: [...calls.values()].slice(0, limits.toolsPerCatalog),
    editedFiles: edits.files,
    interventions,
  };
  if (task.assignment)
    digest.assignment = { ...task.assignment, applied: withBothCacheFields(task.assignment.applied) };
  if (endedAt !== undefined) digest.endedAt = endedAt;
  if (compactions.length > 0) digest.compactions = withSummaries(compactions, turns).slice(0, maxCompactions);
  if (end?.commits) digest.commits = [...new Set(end.commits)].sort();
  if (gaps.length > 0) digest.gaps = gaps;
  if (catalog.size > 0) digest.catalog = [...catalog.values()].slice(0, limits.toolsPerCatalog);
  if (listings) digest.listings = listings;
  if (usedEntries.size > 0) digest.usedEntries = [...usedEntries];
  if (dropImpossibleSizes(digest)) digest.gaps = [...new Set([...(digest.gaps ?? []), 'impossible' as const])];
  return digest;
}
