import type { Fields } from '../fields';

/** A copy's rows are written all at once. No model answers this quickly. */
const copyGapMs = 1_000;

/** UUIDs of version 7 begin with the time at which they were made. */
const timeIn = (id: unknown): string | undefined =>
  typeof id === 'string' && id[14] === '7' ? id.slice(0, 13) : undefined;

/** The copy of its parent's history with which a fork or a subagent begins. Its rows have the time of the copying. */
export class CopiedHistory {
  private readonly madeAt?: string;
  /** Whether the current turn is older than the thread. Undefined until a turn's id has shown it. */
  private isOlderTurn?: boolean;

  /** `copiedAt` is known where the rollout says that it is a fork. */
  constructor(
    thread: string,
    private copiedAt?: number,
  ) {
    this.madeAt = timeIn(thread);
  }

  /** Whether a line belongs to the copy. Call it for each line, in order. */
  holds(type: unknown, payload: Fields, at: number | undefined): boolean {
    const turnMadeAt = payload.type === 'task_started' || type === 'turn_context' ? timeIn(payload.turn_id) : undefined;
    if (turnMadeAt && this.madeAt) this.isOlderTurn = turnMadeAt < this.madeAt;
    if (this.copiedAt !== undefined && at !== undefined) {
      this.copiedAt = at - this.copiedAt < copyGapMs ? Math.max(at, this.copiedAt) : undefined;
    }
    return this.isOlderTurn ?? this.copiedAt !== undefined;
  }
}
