import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { Digest } from '@economizer/contracts/digest';
import { eventKeys } from '@economizer/contracts/events';
import { taskIdOf } from '@economizer/contracts/hash';
import type { Receipt, TracePart } from '@economizer/contracts/trace';
import { batchedByKey } from '@economizer/platform/batching';
import { patchOf } from '@economizer/platform/patches';
import { EventStore, type Located, type RawRecord, TraceStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { checkedJson } from '@economizer/platform/stored';
import { locateTasks } from '@economizer/platform/streams/moved';
import { Organisation } from '@economizer/runtime/organisation';
import { Adoption } from '../adoption/adoption';
import { closeExported, exportedTaskIn } from '../telemetry/close';
import { Overlaps } from '../telemetry/overlaps';
import { type TaskPieces, close, type CloseResult, type TaskEvent } from './close';
import { markCopies } from './copies';
import { captureIn, idOfPart, isWhole, pieceOf, type SentPart, sentPart } from './pieces';
import { finalsByTask, storeParts, type TaskParts } from './stored-parts';

export interface Batch {
  parts: TracePart[];
  grant: Grant;
}

/** A valid task on which our own code threw. */
export class UnrecordableTask extends Error {}

/** An alias is moving the task or its repository. The same write will succeed shortly. */
export class BeingMoved extends Error {}

interface Decision extends CloseResult {
  /** Its stored pieces, where they were read. */
  records: RawRecord[];
  /** The task as it then stands. */
  digest?: Digest;
}

interface Review {
  task: string;
  overdue: boolean;
}

function digestIn(located: Located | undefined): Digest | undefined {
  return located && 'digest' in located.event ? located.event.digest : undefined;
}

/** Stores the pieces of tasks, and appends each task to its repository's stream once. */
@Injectable()
export class Recording {
  /** A repository's waiting reviews share one write, or outcomes and their retries would starve its batches. */
  private readonly reviewTogether = batchedByKey((repo, reviews: Review[]) => this.reviewAll(repo, reviews));
  /** Tasks with a correction that is held back. If this process ends first, the sweep for abandoned tasks makes it. */
  private readonly due = new Set<string>();

  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(TraceStore) private readonly traces: TraceStore,
    @Inject(Adoption) private readonly adoption: Adoption,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Overlaps) private readonly overlaps: Overlaps,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  /** Stores them in one write, and gives a function that makes each one's receipt. */
  async record(repo: string, batches: readonly Batch[]): Promise<(batch: Batch) => Receipt> {
    const sent = new Map<string, SentPart[]>();
    const batchOf = new Map<string, Batch>();
    for (const batch of batches) {
      for (const part of batch.parts) {
        const task = taskIdOf(part.task);
        const each = sentPart(part, batch.grant);
        if (!sent.get(task)?.push(each)) sent.set(task, [each]);
        if (part.end || !batchOf.has(task)) batchOf.set(task, batch);
      }
    }

    let stored: TaskParts[] | undefined;
    let copied: Set<string> | undefined;
    let ignored: string[] = [];
    const { head, appended } = await this.append(repo, [...sent.keys()], async (known) => {
      const open = [...sent].filter(([task]) => known.has(task));
      const copies = (copied ??= await markCopies(this.traces, open));
      ignored = [...sent.keys()].filter((task) => !known.has(task) || copies.has(task));
      const own = open.filter(([task]) => !copies.has(task));
      // Stored before we look for the others, so that of two replicas with half a task each, one sees both halves.
      stored ??= await storeParts(this.traces, repo, own, (task) => known.get(task) !== undefined);
      const taken = stored.filter(([task]) => known.has(task));
      const finals = await finalsByTask(this.traces, taken);
      const decisions = taken.map(([task, parts]) =>
        this.complete({ repo, known: known.get(task) }, task, parts, finals.get(task) ?? []),
      );
      return (await Promise.all(decisions)).flat();
    });

    const count = (batch: Batch, type: TaskEvent['type']): number =>
      appended.filter((event) => event.type === type && batchOf.get(event.digest.id) === batch).length;
    return (batch) => ({
      status: 'stored',
      closed: count(batch, 'task-closed'),
      corrected: count(batch, 'task-corrected'),
      ...(ignored.length > 0 && { ignored: ignored.filter((task) => batchOf.get(task) === batch).length }),
      head,
    });
  }

  /** Brings a task up to date with its stored pieces. One that is `overdue` closes with what there is. */
  async review(task: string, overdue: boolean): Promise<void> {
    const [closed] = (await locateTasks(this.events, [task])).values();
    const all = closed && !overdue ? [] : await this.traces.of(task);
    const repo = closed?.stream ?? all.find((record) => record.repo)?.repo;
    const failures =
      repo === undefined ? undefined : await this.reviewTogether(this.organisation.keyOf(repo), { task, overdue });
    if (overdue)
      await this.traces.settle(
        task,
        all.map(({ id }) => id),
      );
    if (failures?.has(task)) throw failures.get(task);
  }

  /**
   * Closes or corrects a task if the new parts may complete a capture. It reads only the pieces that are not at hand.
   */
  private async complete(
    about: Pick<TaskPieces, 'repo' | 'known'>,
    task: string,
    arrived: SentPart[],
    finalIds: string[],
  ): Promise<Decision[]> {
    const atHand = new Set(arrived.map((each) => idOfPart(about.repo, each)));
    const ended = new Set(finalIds.map(captureIn));
    if (![...atHand].some((id) => ended.has(captureIn(id)))) return [];
    const isAll = arrived.every(({ part }) => isWhole(part)) && finalIds.every((id) => atHand.has(id));
    const records = isAll ? [] : await this.piecesIn(about.repo, task);
    const earlier = records.filter(({ id }) => !atHand.has(id)).map(pieceOf);
    return [await this.decide({ ...about, pieces: [...earlier, ...arrived] }, records)];
  }

  /** Gives the tasks that are unrecordable, which do not keep the others from being stored. */
  private async reviewAll(repo: string, reviews: Review[]): Promise<Map<string, unknown>> {
    const overdue = new Set(reviews.flatMap((each) => (each.overdue ? each.task : [])));
    const failures = new Map<string, unknown>();
    const look = async ([task, known]: [string, Digest | undefined]): Promise<Decision[]> => {
      const records = await this.piecesIn(repo, task);
      try {
        return [await this.decide({ repo, known, pieces: records.map(pieceOf), overdue: overdue.has(task) }, records)];
      } catch (error) {
        if (!(error instanceof UnrecordableTask)) throw error;
        failures.set(task, error);
        return [];
      }
    };
    const tasks = reviews.map(({ task }) => task);
    await this.append(repo, tasks, async (known) => (await Promise.all(Array.from(known, look))).flat());
    return failures;
  }

  /** Calls `look` with the tasks that may go into this stream, each with its digest if it has closed. */
  private async append(
    repo: string,
    tasks: string[],
    look: (known: Map<string, Digest | undefined>) => Promise<Decision[]>,
  ): Promise<{ head: number; appended: TaskEvent[] }> {
    let decisions: Decision[] = [];
    let appended: TaskEvent[] = [];
    const head = await this.adoption.append(repo, async () => {
      const [latest, marks] = await Promise.all([
        locateTasks(this.events, tasks),
        this.events.latest([eventKeys.aliased(repo)]),
      ]);
      if (marks.size > 0) await this.organisation.refresh();
      const isOnItsWay = (located: Located): boolean =>
        located.stream !== repo && this.organisation.keyOf(located.stream) === repo && 'digest' in located.event;
      if (this.organisation.keyOf(repo) !== repo || [...latest.values()].some(isOnItsWay)) throw new BeingMoved();
      const known = new Map<string, Digest | undefined>();
      for (const task of tasks) {
        const located = latest.get(task);
        // An erased task does not come back, and one that is counted under another repository's name is not counted again.
        if (!located || (located.stream === repo && digestIn(located))) known.set(task, digestIn(located));
      }
      decisions = await look(known);
      appended = decisions.flatMap(({ event }) => event ?? []);
      return appended.map((event) => {
        const { digest } = event;
        const { key = eventKeys.task(digest.id), seq = 0 } = latest.get(digest.id) ?? {};
        return { event: event.type === 'task-corrected' ? patchOf(event, seq) : event, key, digest };
      });
    });
    const stored = decisions.flatMap(({ digest }) => (digest ? { repo, digest } : []));
    // Not through `reviewTogether`: this may be one of its writes, and would wait for itself.
    for (const { repo: where, digest } of await this.overlaps.doubled(stored))
      await this.reviewAll(where, [{ task: digest.id, overdue: true }]);
    await Promise.all(
      decisions.map(async ({ settled, records, digest, dueInMs }) => {
        if (digest && dueInMs !== undefined) this.reviewLater(digest.id, dueInMs);
        const open = settled ? records.filter((record) => record.open) : [];
        if (open[0])
          await this.traces.settle(
            open[0].task,
            open.map(({ id }) => id),
          );
      }),
    );
    return { head, appended };
  }

  private reviewLater(task: string, afterMs: number): void {
    if (this.due.has(task)) return;
    this.due.add(task);
    const review = (): Promise<void> => {
      this.due.delete(task);
      return this.review(task, true);
    };
    this.background.run('Correcting a task from its telemetry', review, afterMs);
  }

  private async piecesIn(repo: string, task: string): Promise<RawRecord[]> {
    return (await this.traces.of(task)).filter((record) => this.organisation.keyOf(record.repo ?? repo) === repo);
  }

  private async decide(task: TaskPieces, records: RawRecord[]): Promise<Decision> {
    const exported = exportedTaskIn(task);
    const traced = exported && (await this.overlaps.tracesOf(exported));
    try {
      const result = traced ? closeExported(task, traced) : close(task);
      // A patch is small, but an alias stores the whole digest again.
      if (result.event?.type === 'task-corrected') checkedJson(result.event.digest);
      return { ...result, records, digest: result.event?.digest ?? task.known };
    } catch (cause) {
      throw new UnrecordableTask(`A task could not be digested: ${String(cause)}`, { cause });
    }
  }
}
