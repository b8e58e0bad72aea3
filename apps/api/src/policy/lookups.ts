import type { IncomingMessage, OutgoingHttpHeaders, RequestListener, Server, ServerResponse } from 'node:http';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { LRUCache } from 'lru-cache';
import type { Histogram } from 'prom-client';
import { type Grant, hasRole } from '@economizer/contracts/access';
import { hashOf } from '@economizer/contracts/hash';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { matchesAny } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Metrics } from '@economizer/platform/service/metrics';
import { Credentials } from '../access/credentials';
import { Policies } from './policies';
import { Priors } from './priors';
import { Sections } from './sections';
import { Versions } from './versions';

interface Prepared {
  audience: Audience;
  /**
   * Changes whenever the policy may have: the sum of the change counts of the repository, the organisation and the
   * priors.
   */
  stamp: number;
  /** Until an adapter has been given it: a viewer's look does not count as served. */
  unserved?: Policy;
  body: Buffer;
  etag: string;
  headers: OutgoingHttpHeaders;
}

/** Reading the clock twice and a histogram would cost a tenth of a lookup. */
const timeEvery = 16;

/**
 * Answers policy lookups, with a cache ahead of the router. A request skips the router only if its URL and its token
 * have both been validated before, and the token covers the repository.
 */
@Injectable()
export class Lookups implements OnModuleInit {
  private readonly byAddress = new LRUCache<string, Prepared>({
    maxSize: 48_000_000,
    sizeCalculation: ({ body }, address) => body.length + address.length + 600,
  });
  private readonly changes = new Map<string, number>();
  private readonly seconds: Histogram;
  private count = 0;

  constructor(
    @Inject(HttpAdapterHost) private readonly host: HttpAdapterHost,
    @Inject(Credentials) private readonly credentials: Credentials,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Metrics) metrics: Metrics,
  ) {
    const help = `Time to answer a policy lookup; one in ${timeEvery} is timed.`;
    this.seconds = metrics.histogram(
      'economizer_policy_lookup_seconds',
      help,
      [1e-4, 5e-4, 0.002, 0.01, 0.05, 0.25, 1],
    );
    organisation.onChange(({ type }) => {
      if (type === 'alias-added' || type === 'alias-removed') this.byAddress.clear();
    });
    sections.onChange((repo) => this.changes.set(repo, (this.changes.get(repo) ?? 0) + 1));
  }

  onModuleInit(): void {
    const server = this.host.httpAdapter.getHttpServer() as Server;
    const [router] = server.listeners('request') as RequestListener[];
    server.removeAllListeners('request').on('request', (request, response) => {
      const prepared = request.method === 'GET' ? this.byAddress.get(request.url ?? '') : undefined;
      // Every role may look a policy up.
      const grant = prepared && this.credentials.known(request.headers.authorization);
      if (grant && matchesAny(grant.repos, prepared.audience.repo))
        this.answer(request, response, grant, prepared.audience, prepared);
      else router?.(request, response);
    });
  }

  answer(request: IncomingMessage, response: ServerResponse, grant: Grant, audience: Audience, known?: Prepared): void {
    const timed = this.count++ % timeEvery === 0 ? this.seconds.startTimer() : undefined;
    const prepared = known?.stamp === this.stampOf(audience.repo) ? known : this.prepare(request.url ?? '', audience);
    if (prepared.unserved && hasRole(grant, 'adapter')) {
      this.versions.note(audience, prepared.unserved);
      prepared.unserved = undefined;
    }
    if (request.headers['if-none-match']?.includes(prepared.etag))
      response.writeHead(304, { etag: prepared.etag }).end();
    else response.writeHead(200, prepared.headers).end(prepared.body);
    timed?.();
  }

  private stampOf(repo: string): number {
    return (this.changes.get(repo) ?? 0) + this.organisation.state.position + this.priors.generation;
  }

  private prepare(address: string, audience: Audience): Prepared {
    const policy = this.policies.of(audience);
    const unserved = this.sections.has(audience.repo) ? policy : undefined;
    // It says only that there is a cap to ask about, so that spend changes neither a policy nor its ETag.
    const hasCap = [...this.organisation.state.budgets.values()].some(({ cap }) => cap) || undefined;
    const body = Buffer.from(JSON.stringify({ ...policy, hasCap }));
    const etag = `"${policy.version}${policy.notice ? `-${hashOf(policy.notice).slice(0, 6)}` : ''}${hasCap ? '-cap' : ''}"`;
    const headers = { 'content-type': 'application/json', 'content-length': body.length, etag };
    const prepared = { audience, stamp: this.stampOf(audience.repo), unserved, body, etag, headers };
    this.byAddress.set(address, prepared);
    return prepared;
  }
}
