import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { ModelJob, ModelPrompt } from '@economizer/contracts/models';
import { promptTokens } from '@economizer/pricing/usage';
import { type Job, Jobs, type Stop } from '@economizer/platform/ports';
import { Log } from '@economizer/platform/service/log';
import { ModelGateway } from './gateway';

export const promptToken = Symbol('prompt');

/** The deadline of a job that has none of its own. */
const deadlineMs = 120_000;
const concurrency = 8;
const shutdownGraceMs = 3_000;

/** Answers the requests on one purpose's queue. */
@Injectable()
export class ModelWorker implements OnModuleInit, OnModuleDestroy {
  private stop?: Stop;

  constructor(
    @Inject(promptToken) private readonly prompt: ModelPrompt,
    @Inject(ModelGateway) private readonly gateway: ModelGateway,
    @Inject(Jobs) private readonly jobs: Jobs,
    @Inject(Log) private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    if (!this.gateway.client) return;
    const { perMinute } = this.gateway.client.config;
    this.stop = await this.jobs.work<ModelJob>(this.prompt.purpose, { concurrency, perMinute }, (job) =>
      this.answer(job),
    );
  }

  async onModuleDestroy(): Promise<void> {
    const timer = setTimeout(() => this.gateway.abandon(), shutdownGraceMs);
    await this.stop?.();
    clearTimeout(timer);
  }

  private async answer({ data, lastAttempt }: Job<ModelJob>): Promise<void> {
    const { repo, request, expiresAt = Infinity } = data;
    if (await this.gateway.recorded(repo, request.id)) return;
    const timeLeft = Math.min(deadlineMs, expiresAt - Date.now());
    if (timeLeft <= 0) return;

    const asked = await this.gateway.ask(this.prompt, request.input, timeLeft);
    const { failure, usage } = asked;
    if (failure) {
      // A job keeps nothing between attempts, so one that was billed is recorded now, or its cost would be lost.
      const isRetryable =
        (failure.kind === 'busy' || failure.kind === 'timeout') && promptTokens(usage) + usage.output === 0;
      if (isRetryable && !lastAttempt) throw new Error(failure.message);
      this.log.warn({ repo, purpose: request.purpose }, failure.message);
    }
    await this.gateway.record(data, asked);
  }
}
