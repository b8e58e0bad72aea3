import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { eventKeys } from '@economizer/contracts/events';
import { type VerdictReply, type VerdictRequest, verdictSubject } from '@economizer/contracts/internal';
import { Bus, EventStore, TraceStore } from '@economizer/platform/ports';
import { Chores } from '@economizer/platform/service/chores';
import { mayJudge } from './close';
import { recordOfVerdict } from './pieces';
import { Recording } from './recording';

/** Longer than a write takes. Should this look be lost, the one for overdue tasks finds the verdict. */
const secondLookMs = 3_000;

/** Takes reported outcomes. One that comes before its task waits beside the task's parts. */
@Injectable()
export class Verdicts implements OnModuleInit {
  constructor(
    @Inject(Bus) private readonly bus: Bus,
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(TraceStore) private readonly traces: TraceStore,
    @Inject(Recording) private readonly recording: Recording,
    @Inject(Chores) private readonly chores: Chores,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.bus.subscribe(verdictSubject, (message) => this.take(message as VerdictRequest), 'recorder');
  }

  private async take({ task, success, grant }: VerdictRequest): Promise<VerdictReply> {
    const [closed] = (await this.events.latest([eventKeys.task(task)])).values();
    const owner = closed && 'digest' in closed.event ? closed.event.digest.actor : undefined;
    if (closed && !mayJudge(grant, closed.stream, owner)) return 'forbidden';
    if (closed?.event.type === 'erased') return 'recorded';
    const { repos, unreviewed } = grant;
    await this.traces.put([recordOfVerdict(task, grant.actor, { success, repos, unreviewed, at: Date.now() })]);
    const review = (): Promise<void> => this.recording.review(task, false);
    // The task may be closing at this moment, having looked for verdicts just before ours.
    if (closed) await review();
    else this.chores.run('Applying an early verdict', review, secondLookMs);
    return closed ? 'recorded' : 'waiting';
  }
}
