import { Inject, Injectable } from '@nestjs/common';
import { eventKeys, type StreamEvent } from '@economizer/contracts/events';
import { jobIdOf } from '@economizer/runtime/model-jobs';
import type { ModelAnswered, ModelJob, ModelPrompt, ModelPurpose, ModelRequest } from '@economizer/contracts/models';
import { subjects } from '@economizer/contracts/subjects';
import type { Usage } from '@economizer/contracts/trace';
import { noUsage } from '@economizer/pricing/usage';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus, Documents, EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Metrics } from '@economizer/platform/service/metrics';
import { Streams } from '@economizer/platform/streams/streams';
import { withDeadline } from '@economizer/platform/transport/deadline';
import { type Asked, askChecked, type Chat, ModelClient, type ModelFailure } from './client';
import { modelConfigOf } from './config';
import { dollarsOf, Spending, usageAtMost } from './spending';

/** Each recorded answer is published here, for a caller that waits for it. */
export const answeredSubject = (job: string): string => subjects.internal(`answered-${job}`);

type AnsweredJob = Pick<ModelJob, 'repo' | 'actor'> & { request: Omit<ModelRequest, 'input'> };

/** The services' one way to a model: under the daily cap, counted, and recorded. */
@Injectable()
export class ModelGateway {
  /** Undefined where no model is configured. */
  readonly client?: ModelClient;
  private readonly spending: Spending;
  private readonly running = new Set<AbortController>();

  constructor(
    @Inject(Config) config: Config,
    @Inject(Documents) documents: Documents,
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {
    const model = modelConfigOf(config.env);
    this.client = model && new ModelClient(model);
    this.spending = new Spending(documents, model?.dailyUsd ?? 0);
  }

  /** Answers or fails within the deadline, and never throws. */
  async ask<Input, Answer>(
    prompt: ModelPrompt<Input, Answer>,
    input: Input,
    deadlineMs: number,
  ): Promise<Asked<Answer>> {
    const { client } = this;
    if (!client) return unasked('none', { kind: 'absent', message: 'No model is configured. Set ECONOMIZER_MODEL.' });
    const { purpose } = prompt;
    const endsAt = Date.now() + deadlineMs;
    const call = new AbortController();
    const timer = setTimeout(() => call.abort(), deadlineMs);
    this.running.add(call);
    const complete = (chat: Chat): Promise<Asked<string>> => this.complete(client, purpose, chat, call.signal, endsAt);
    const asked = await askChecked(complete, prompt, input).finally(() => {
      clearTimeout(timer);
      this.running.delete(call);
    });
    this.metrics
      .counter('economizer_model_calls_total', "Questions to the controller's own model.", ['purpose', 'result'])
      .inc({ purpose, result: asked.failure?.kind ?? 'answered' });
    return asked;
  }

  /** Ends the calls under way, as their deadline would. */
  abandon(): void {
    for (const call of this.running) call.abort();
  }

  /** Appends the answer to the repository's stream, once. The ledger charges its usage to the request's task. */
  async record(
    { repo, request, actor }: AnsweredJob,
    { model, usage, answer, failure }: Asked<unknown>,
  ): Promise<void> {
    const { id, purpose, task } = request;
    const result = failure ? { failure: failure.message } : { answer };
    const event: ModelAnswered = { type: 'model-answered', request: id, purpose, task, model, usage, ...result };
    await this.streams.appendOnce(repo, { event, key: eventKeys.model(repo, id), actor });
    this.bus.publish(answeredSubject(jobIdOf(repo, id)), event);
  }

  /** What the stream holds for a request: its answer, or a blank where that was erased. */
  async recorded(repo: string, request: string): Promise<StreamEvent | undefined> {
    const key = eventKeys.model(repo, request);
    return (await this.events.latest([key])).get(key)?.event;
  }

  private async complete(
    client: ModelClient,
    purpose: ModelPurpose,
    chat: Chat,
    signal: AbortSignal,
    endsAt: number,
  ): Promise<Asked<string>> {
    const { model, dailyUsd } = client.config;
    const dollars = (usage: Usage): number => dollarsOf(model, usage, this.organisation.settingsFor('').ledger.prices);
    const reserved = dollars(usageAtMost(chat));
    const settle = await withDeadline(
      endsAt - Date.now(),
      'the spending cap',
      this.spending.reserve(reserved, Date.now()),
    ).catch(() => null);
    if (settle === null) return unasked(model, { kind: 'busy', message: "The day's spending could not be read." });
    if (!settle) {
      const message = `The model's daily cap of $${dailyUsd} is reached. Raise ECONOMIZER_MODEL_DAILY_USD.`;
      return unasked(model, { kind: 'capped', message });
    }

    // Retries are the queue's, where they count against the rate limit.
    const reply = await client.complete(chat, signal, 0);
    const spent = dollars(reply.usage);
    this.metrics
      .counter('economizer_model_spend_usd_total', "Dollars spent on the controller's own model.", ['purpose'])
      .inc({ purpose }, spent);
    // A provider may bill a call that we gave up on, or one whose usage it does not report.
    const isUnknown = reply.failure ? reply.failure.kind === 'timeout' : reply.usage.output === 0;
    if (!isUnknown) this.background.run("Settling a model call's cost", () => settle(spent));
    return reply;
  }
}

function unasked(model: string, failure: ModelFailure): Asked<never> {
  return { model, usage: noUsage(), failure };
}
