import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Grant, hasRole } from '@economizer/contracts/access';
import type { Route } from '@economizer/contracts/api/route';
import type { OrganisationEvent } from '@economizer/contracts/organisation';
import { matchesAny } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Credentials } from '../access/credentials';
import { RateLimit } from '../access/rate-limit';
import type { Principal } from '../access/secrets';
import { type AnyInput, inputOf } from './input';
import { Problem } from './problem';

export const servedKey = 'economizer:served';

export interface ServeOptions {
  /** The handler gets the body's bytes, and has them checked elsewhere. */
  raw?: boolean;
  /** Exempt from the rate limit: the route is answered from memory, and an agent waits for it. */
  unlimited?: boolean;
  /** Query parameters that the route does not name are no fault: a newer adapter or a provider sends them. */
  lenient?: boolean;
  /** The handler's own event in the organisation's stream is its audit record. */
  selfAudited?: boolean;
  /** The handler gets a repository's name as it was given, also where that is an alias. */
  keepsAlias?: boolean;
  /** The request names an id. The handler finds its repositories, and checks that the token covers them. */
  checksRepos?: boolean;
}

export interface Served extends ServeOptions {
  route: Route;
}

export interface Caller {
  grant: Grant;
  principal: Principal;
}

export interface CheckedRequest extends FastifyRequest {
  call: AnyInput & Partial<Caller>;
}

/** Decides from a route's definition who may call it and with what, and audits what admins ask for. */
@Injectable()
export class RouteGuard implements CanActivate {
  constructor(
    @Inject(Reflector) private readonly reflector: Reflector,
    @Inject(Credentials) private readonly credentials: Credentials,
    @Inject(RateLimit) private readonly rateLimit: RateLimit,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { route, raw, unlimited, lenient, selfAudited, keepsAlias, checksRepos } = this.reflector.get<Served>(
      servedKey,
      context.getHandler(),
    );
    const request = context.switchToHttp().getRequest<CheckedRequest>();
    // Answers hold tokens and untrusted text: no cache may keep them, and no browser may take them for a page.
    void context
      .switchToHttp()
      .getResponse<FastifyReply>()
      .headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    if (route.access === 'public') {
      this.rateLimit.take(request.ip);
      request.call = inputOf(request, route, lenient);
      return true;
    }

    const principal = await this.credentials.check(request.headers.authorization);
    const { grant } = principal;
    const roles = [route.access].flat();
    if (!roles.some((role) => hasRole(grant, role)))
      throw new Problem(403, `This needs a token with the role ${roles.join(' or ')}.`);
    if (!unlimited) this.rateLimit.take(grant.actor);

    const input = raw ? { body: request.body as AnyInput['body'] } : inputOf(request, route, lenient);
    const given = input.query?.repo ?? input.body?.repo;
    const isAdmitted = roles.includes('adapter') && typeof given === 'string' && this.organisation.admits(grant, given);
    for (const part of keepsAlias ? [] : [input.query, input.body])
      if (typeof part?.repo === 'string') part.repo = this.organisation.keyOf(part.repo);
    // A pattern is within another if the other matches its text.
    const named = [input.query?.repo, input.body?.repo, input.body?.repos].filter((each) => typeof each === 'string');
    const scopes = named.length === 0 && route.access === 'admin' && !checksRepos ? ['*'] : named;
    const beyond = scopes.find((scope) => !matchesAny(grant.repos, scope));
    if (beyond && !isAdmitted)
      throw new Problem(403, `This token does not cover ${beyond === '*' ? 'every repository' : beyond}.`);

    if (route.access === 'admin' && route.method !== 'GET' && !selfAudited) {
      const acted = {
        type: 'admin-acted',
        action: `${route.method} ${route.path}`,
        input: { ...input.params, ...input.query, ...input.body },
      };
      await this.organisation.append(acted as OrganisationEvent, grant.actor);
    }
    request.call = { ...input, grant, principal };
    return true;
  }
}
