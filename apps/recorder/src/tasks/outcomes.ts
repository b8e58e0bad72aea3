import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { type OutcomeReply, type OutcomeRequest, outcomeSubject } from '@economizer/contracts/internal';
import { matchesAny } from '@economizer/contracts/repository';
import { Bus, EventStore, TraceStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { locateTasks } from '@economizer/platform/streams/moved';
import { Organisation } from '@economizer/runtime/organisation';
import { mayReport } from './close';
import { recordOfOutcome } from './pieces';
import { Recording } from './recording';

/** Longer than a write takes. If this second check is lost, the sweep for overdue tasks finds the outcome. */
const secondLookMs = 3_000;

/** Takes reported outcomes. One that comes before its task waits beside the task's parts. */
@Injectable()
export class Outcomes implements OnModuleInit {
  constructor(
    @Inject(Bus) private readonly bus: Bus,
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(TraceStore) private readonly traces: TraceStore,
    @Inject(Recording) private readonly recording: Recording,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.bus.subscribe(outcomeSubject, (message) => this.take(message as OutcomeRequest), 'recorder');
  }

  private async take({ task, success, grant }: OutcomeRequest): Promise<OutcomeReply> {
    const [closed] = (await locateTasks(this.events, [task])).values();
    // A token for an alias reports on the tasks of the key that it stands for.
    const aliased = [...this.organisation.state.aliases].flatMap(([alias, to]) =>
      matchesAny(grant.repos, alias) ? to : [],
    );
    const [repos, unreviewed] = [[...grant.repos, ...aliased], grant.unreviewed];
    const owner = closed && 'digest' in closed.event ? closed.event.digest.actor : undefined;
    if (closed && !mayReport({ repos, unreviewed }, closed.stream, owner)) return 'forbidden';
    if (closed?.event.type === 'erased') return 'recorded';
    await this.traces.put([recordOfOutcome(task, grant.actor, { success, repos, unreviewed, at: Date.now() })]);
    const review = (): Promise<void> => this.recording.review(task, false);
    // The task may be closing at this moment, having looked for outcomes just before ours.
    if (closed) await review();
    else this.background.run('Applying an early outcome', review, secondLookMs);
    return closed ? 'recorded' : 'waiting';
  }
}
