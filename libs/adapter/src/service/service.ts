import { join } from 'node:path';
import type { whoAmI } from '@economizer/contracts/api/ingest';
import type { Answer } from '@economizer/contracts/api/route';
import { hashOf } from '@economizer/contracts/hash';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { keyWithin, matchesAny, organisationOf } from '@economizer/contracts/repository';
import type { Repository } from '@economizer/traces/identity/repository';
import { isFields } from '@economizer/traces/fields';
import { type Connection, findConnection } from '../connection';
import { isLocal } from '@economizer/network/loopback';
import { type Env, type Options, optionsOf } from '../options';
import { isPolicy, isTexts } from '../policy/check';
import { Cached } from './cached';
import { queryOf } from './http';
import { httpTransport, type Transport } from './transport';

type Me = Answer<typeof whoAmI>;

export function isMe(value: unknown): value is Me {
  return isFields(value) && isTexts(value.capture) && isFields(value.grant) && typeof value.grant.actor === 'string';
}

/** The service as one environment sees it: where it is, what it last said, and how to reach it. */
export class Service {
  readonly options: Options;
  readonly connection: Connection;
  readonly me: Cached<Me>;
  private opened?: Promise<Transport>;

  constructor(readonly env: Env) {
    this.options = optionsOf(env);
    this.connection = findConnection(env);
    this.me = new Cached(this.connection, this.options, '/v1/me', isMe);
  }

  get spoolFolder(): string {
    return join(this.options.home, 'spool', this.destination);
  }

  /** For the work of closed conversations that a commit may yet hold. */
  get uncommittedFolder(): string {
    return join(this.options.home, 'uncommitted', this.destination);
  }

  /** Names a folder for each server, so that what was captured for one server never goes to another. Likewise
   * for each kind of CI job, so that a trusted one never sends what a pull request's left behind. */
  private get destination(): string {
    const { url, job } = this.connection;
    if (job) return hashOf(url, job);
    return isLocal(url) ? 'local' : hashOf(url);
  }

  policyFor(audience: Audience): Cached<Policy> {
    return new Cached(this.connection, this.options, `/v1/policy?${queryOf(audience)}`, isPolicy);
  }

  /** Whether installed hooks may trace a repository. A remote server gets only those that its capture patterns name. */
  async captures(repo: string): Promise<boolean> {
    if (isLocal(this.connection.url)) return true;
    return matchesAny((await this.identity())?.capture ?? [], repo);
  }

  /** The key under which a clone's tasks count. Only a fork needs to ask the server. */
  async keyOf(repository: Repository): Promise<string> {
    const me = repository.upstream === undefined ? undefined : await this.identity();
    return keyWithin(me ? organisationOf(me) : [], repository);
  }

  private async identity(): Promise<Me | undefined> {
    // The request for the policy follows, and the two share a start's deadline.
    const { cached, uncached } = this.options.deadlineMs;
    return (await this.me.get({ cached: cached / 4, uncached })).value;
  }

  transport(): Promise<Transport> {
    const urls = this.env.ECONOMIZER_NATS_URL?.trim();
    const http = httpTransport(this.connection);
    if (!urls) return Promise.resolve(http);
    const actor = async (): Promise<string | undefined> => (await this.me.get()).value?.grant.actor;
    return (this.opened ??= import('./nats').then(({ natsTransport }) =>
      natsTransport({ urls, credentialsFile: this.env.ECONOMIZER_NATS_CREDS, actor }, http),
    ));
  }

  async close(): Promise<void> {
    await (await this.opened)?.close();
  }
}
