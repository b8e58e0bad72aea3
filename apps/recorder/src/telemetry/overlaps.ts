import { Inject, Injectable } from '@nestjs/common';
import type { Digest } from '@economizer/contracts/digest';
import { taskIdOf } from '@economizer/contracts/hash';
import { isSideThread } from '@economizer/contracts/side-threads';
import type { TaskHeader } from '@economizer/contracts/trace';
import { Documents, EventStore } from '@economizer/platform/ports';
import { type ConversationName, ExportedConversations, exportedTaskIds } from '@economizer/platform/streams/exported';
import { locateTasks } from '@economizer/platform/streams/moved';
import { tracedBy } from './traced';

const promptsAtOnce = 64;
/** Between the times that an agent's telemetry and its transcript give for one moment. */
const slackMs = 60_000;

export interface StoredTask {
  repo: string;
  digest: Digest;
}

const endOf = ({ endedAt }: Digest): number => endedAt ?? Number.MAX_SAFE_INTEGER;

/**
 * Finds where telemetry and traces tell of the same requests. Each side stores its task first and then looks for the
 * other's, so of two replicas that work at once, one sees both.
 */
@Injectable()
export class Overlaps {
  private readonly conversations: ExportedConversations;

  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Documents) documents: Documents,
  ) {
    this.conversations = new ExportedConversations(documents);
  }

  /** The traced tasks that may hold requests of this one from telemetry. */
  async tracesOf(task: TaskHeader): Promise<Digest[]> {
    let exported = await this.conversations.get(task);
    if (!exported?.hasEarlierTraces) {
      const earlier = await this.searchTraces(task);
      exported = await this.conversations.update(task, (each) => {
        for (const digest of earlier) each.traces[digest.id] ??= endOf(digest);
        each.hasEarlierTraces = true;
      });
    }
    const since = (task.startedAt ?? 0) - slackMs;
    const ids = Object.entries(exported.traces).flatMap(([id, endedAt]) => (endedAt >= since ? id : []));
    return (await this.stored(ids)).map(({ digest }) => digest);
  }

  /** The tasks from telemetry that count a request twice, now that these are stored. */
  async doubled(tasks: readonly StoredTask[]): Promise<StoredTask[]> {
    const ofThreads = tasks.flatMap(({ digest }) => threadsOf(digest).map((thread) => this.noteTrace(thread, digest)));
    const found = await Promise.all(ofThreads);
    if (tasks.length > 0 && (await this.conversations.any()))
      found.push(...(await Promise.all(tasks.map((task) => this.doubledWith(task)))));
    return found.flat();
  }

  private async doubledWith(task: StoredTask): Promise<StoredTask[]> {
    const { digest } = task;
    if (digest.source === 'telemetry') return digest.turns.some(tracedBy(await this.tracesOf(digest))) ? [task] : [];
    return (await this.conversations.get(digest)) ? this.noteTrace(digest, digest) : [];
  }

  /** Gives the conversation's tasks from telemetry that the trace overlaps. */
  private async noteTrace(conversation: ConversationName, trace: Digest): Promise<StoredTask[]> {
    const exported = await this.conversations.update(conversation, ({ traces }) => (traces[trace.id] = endOf(trace)));
    const isTraced = tracedBy([trace]);
    const tasks = await this.stored(exportedTaskIds(conversation, exported));
    return tasks.filter(({ digest }) => digest.turns.some(isTraced));
  }

  private async searchTraces({ agent, conversation }: ConversationName): Promise<Digest[]> {
    const traces: Digest[] = [];
    for (let from = 0; ; from += promptsAtOnce) {
      const ids = Array.from({ length: promptsAtOnce }, (_, at) =>
        taskIdOf({ agent, conversation, prompt: from + at }),
      );
      const found = await this.stored(ids);
      if (found.length === 0) return traces;
      traces.push(...found.map(({ digest }) => digest));
    }
  }

  private async stored(ids: string[]): Promise<StoredTask[]> {
    return [...(await locateTasks(this.events, ids)).values()].flatMap(({ stream, event }) =>
      'digest' in event ? { repo: stream, digest: event.digest } : [],
    );
  }
}

/** Codex's telemetry tells of each subagent as a conversation of its own, and does not name its parent. */
function threadsOf({ agent, source, turns }: Digest): ConversationName[] {
  if (agent !== 'codex' || source === 'telemetry') return [];
  const threads = new Set(turns.flatMap(({ subagent }) => (isSideThread(subagent) ? [] : (subagent ?? []))));
  return Array.from(threads, (conversation) => ({ agent, conversation }));
}
