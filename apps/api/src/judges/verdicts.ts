import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { judgeLoop } from '@economizer/contracts/api/loops';
import type { ParsedInput } from '@economizer/contracts/api/route';
import type { StreamEvent } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import { loopJudgementSchema, type LoopVerdict } from '@economizer/contracts/loops';
import type { ModelJob } from '@economizer/contracts/models';
import { modeSchema } from '@economizer/contracts/names';
import { answeredSubject, ModelGateway } from '@economizer/models/gateway';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus, Jobs, type Stop } from '@economizer/platform/ports';
import { withDeadline } from '@economizer/platform/transport/deadline';
import { jobIdOf, queueModelJob } from '@economizer/runtime/model-jobs';
import { NatsRequests } from './nats-requests';

type Question = ParsedInput<typeof judgeLoop>['body'];

const unavailable = (reason: string): LoopVerdict => ({ status: 'unavailable', reason });

/** Queues a question for the loop-judge, and waits for its answer. */
@Injectable()
export class Verdicts implements OnModuleInit {
  constructor(
    @Inject(ModelGateway) private readonly gateway: ModelGateway,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Jobs) private readonly jobs: Jobs,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(NatsRequests) private readonly nats: NatsRequests,
  ) {}

  onModuleInit(): Promise<void> {
    return this.nats.serve('loop', judgeLoop, (body, { actor }) => this.of(body, actor));
  }

  /** Never throws: whatever goes wrong, the adapter's rule decides alone. */
  async of({ repo, task, question }: Question, actor: string): Promise<LoopVerdict> {
    if (!this.gateway.client) return unavailable('No model is configured.');
    // A question does not name its task's mode.
    const settings = modeSchema.options
      .map((mode) => this.organisation.settingsFor(repo, mode))
      .find(({ levers, loops }) => loops.judge && levers.all !== 'off' && levers.loops !== 'off');
    if (!settings) return unavailable('The judge is turned off for this repository.');

    const deadlineMs = settings.loops.judgeDeadlineMs;
    const request = { id: hashOf(task, question), purpose: 'judge-loop' as const, task, input: question };
    const job: ModelJob = { repo, request, actor, expiresAt: Date.now() + deadlineMs };
    let listening: Promise<Stop> | undefined;
    const answered = new Promise<StreamEvent>((resolve, reject) => {
      const id = jobIdOf(repo, request.id);
      listening = this.bus.subscribe(answeredSubject(id), (event) => resolve(event as StreamEvent));
      listening
        .then(() => this.gateway.recorded(repo, request.id))
        .then((event) => (event ? resolve(event) : queueModelJob(this.jobs, job)))
        .catch(reject);
    });
    try {
      return verdictOf(await withDeadline(deadlineMs, 'the judge', answered));
    } catch {
      return unavailable(`The judge did not answer within ${deadlineMs} ms.`);
    } finally {
      listening?.then((stop) => stop()).catch(() => undefined);
    }
  }
}

function verdictOf(event: StreamEvent): LoopVerdict {
  if (event.type !== 'model-answered') return unavailable('The answer was erased.');
  if (event.failure !== undefined) return unavailable(event.failure);
  return { status: 'judged', ...loopJudgementSchema.parse(event.answer) };
}
