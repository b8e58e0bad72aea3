import { Controller, Inject, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Grant } from '@economizer/contracts/access';
import { exportLogs, exportMetrics, exportSpans } from '@economizer/contracts/api/ingest';
import type { Answer } from '@economizer/contracts/api/route';
import { isLocal } from '@economizer/network/loopback';
import { Documents } from '@economizer/platform/ports';
import { ExportedConversations } from '@economizer/platform/streams/exported';
import { batchesOf } from '@economizer/traces/batches';
import { type Observation, observationOf } from '@economizer/traces/telemetry/observations';
import { Called, Serves } from '../http/serves';
import { Batches } from '../ingest/batches';
import { recordsOf } from './otlp-http';
import { partsOf } from './parts';
import { Senders } from './senders';

/** What an export tells of one actor in one repository. */
interface Share {
  repo: string;
  grant: Grant;
  conversations: Map<string, [Observation, ...Observation[]]>;
}

/** Turns the agents' own OpenTelemetry into trace batches. Nothing else of an export leaves this process's memory. */
@Controller()
export class LogsController {
  private readonly conversations: ExportedConversations;

  constructor(
    @Inject(Batches) private readonly batches: Batches,
    @Inject(Senders) private readonly senders: Senders,
    @Inject(Documents) documents: Documents,
  ) {
    this.conversations = new ExportedConversations(documents);
  }

  /** A whole organisation may share one token, so the limit on waiting batches stands in for the rate limit. */
  @Serves(exportLogs, { raw: true, unlimited: true })
  async logs(
    @Req() request: FastifyRequest,
    @Called() { grant }: { grant: Grant },
  ): Promise<Answer<typeof exportLogs>> {
    const observations = Array.from(recordsOf(request), observationOf).filter((each) => each !== undefined);
    const isFromHere = isLocal(`http://${request.host}`);
    const shares = new Map<string, Share>();
    let rejected = 0;
    for (const observation of observations) {
      const repo = this.senders.repoOf(observation.repo, grant, isFromHere);
      if (repo === undefined) {
        rejected++;
        continue;
      }
      const { actor, team } = await this.senders.actorOf(observation.address, grant);
      const owner = `${actor} ${repo}`;
      const share: Share = shares.get(owner) ?? {
        repo,
        grant: { actor, team, roles: ['adapter'], repos: [repo], trusted: false },
        conversations: new Map(),
      };
      shares.set(owner, share);
      const key = `${observation.task.agent} ${observation.task.conversation}`;
      if (!share.conversations.get(key)?.push(observation)) share.conversations.set(key, [observation]);
    }
    if (shares.size > 0) await this.conversations.noteAny();
    for (const [owner, share] of shares) await this.store(owner, share);
    if (rejected === 0) return {};
    const errorMessage = "Their repository is outside the organisation's capture patterns, or the token's.";
    return { partialSuccess: { rejectedLogRecords: String(rejected), errorMessage } };
  }

  @Serves(exportSpans, { raw: true, unlimited: true })
  spans(): object {
    return {};
  }

  @Serves(exportMetrics, { raw: true, unlimited: true })
  metrics(): object {
    return {};
  }

  private async store(owner: string, { repo, grant, conversations }: Share): Promise<void> {
    const parts = await Promise.all(
      Array.from(conversations.values(), (each) => partsOf(this.conversations, owner, each)),
    );
    for (const batch of batchesOf(repo, parts.flat()))
      await this.batches.submit(Buffer.from(JSON.stringify(batch)), grant);
  }
}
