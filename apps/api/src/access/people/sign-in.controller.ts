import { Controller, Inject, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Grant } from '@economizer/contracts/access';
import { signInCodeMinutes, signInPath } from '@economizer/contracts/api/dashboard';
import type { Answer } from '@economizer/contracts/api/route';
import { beginSignIn, finishSignIn, logIn } from '@economizer/contracts/api/sign-in';
import { Log } from '@economizer/platform/service/log';
import { Problem } from '../../http/problem';
import { type Call, Called, Serves } from '../../http/serves';
import { newSecret } from '../secrets';
import { Sessions } from '../sessions';
import { AccessSettings } from '../settings';
import { codePage, codePagePolicy } from './code-page';
import { Directory } from './directory';
import { type Identity, Provider } from './provider';

/**
 * A sign-in's state is kept only in a cookie, so any replica can finish it and anonymous callers store nothing here.
 */
@Controller()
export class SignInController {
  private readonly isSecure: boolean;
  /** With the prefix, a browser lets no neighbouring host set it. */
  private readonly cookie: string;

  constructor(
    @Inject(Provider) private readonly provider: Provider,
    @Inject(Directory) private readonly directory: Directory,
    @Inject(Sessions) private readonly sessions: Sessions,
    @Inject(AccessSettings) private readonly settings: AccessSettings,
    @Inject(Log) private readonly log: Log,
  ) {
    this.isSecure = provider.signInUrl?.startsWith('https:') ?? false;
    this.cookie = `${this.isSecure ? '__Host-' : ''}economizer-sign-in`;
  }

  @Serves(beginSignIn)
  async begin(@Called() { query }: Call<typeof beginSignIn>, @Res() reply: FastifyReply): Promise<void> {
    const secret = newSecret();
    this.remember(reply, `${secret}.${query.challenge ?? ''}`, signInCodeMinutes * 60);
    const next = await this.provider.authorizationUrl(secret).catch((error: unknown) => this.failed(error));
    await reply.redirect(next, 303);
  }

  @Serves(finishSignIn, { lenient: true })
  async finish(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const pattern = new RegExp(`(?:^|; *)${this.cookie}=([\\w-]+)\\.([0-9a-f]{64})?(?:;|$)`);
    const [, secret, challenge] = pattern.exec(request.headers.cookie ?? '') ?? [];
    this.remember(reply, '', 0);
    try {
      if (!secret) throw new Problem(400, 'This sign-in began too long ago, or in another browser. Start it again.');
      const grant = await this.admit(await this.provider.identify(secret, request.url));
      const code = await this.sessions.codeFor({ grant, challenge });
      if (challenge) await reply.header('content-security-policy', codePagePolicy).send(codePage(code));
      else await reply.redirect(signInPath(code), 303);
    } catch (error) {
      await reply.redirect(this.failed(error), 303);
    }
  }

  @Serves(logIn)
  logIn(@Called() { body }: Call<typeof logIn>): Promise<Answer<typeof logIn>> {
    return this.sessions.logIn(body.code, body.verifier);
  }

  /** One rule counts, whole: joining one group's roles to another's repositories would grant what neither does. */
  private async admit(identity: Identity): Promise<Grant> {
    const { ECONOMIZER_OIDC_GROUPS: rules, ECONOMIZER_OIDC_ROLES: roles } = this.settings.values;
    const everybody = { group: '', roles, repos: ['*'], trusted: false };
    const { group, ...rights } = rules.find((rule) => identity.groups.includes(rule.group)) ?? everybody;
    if (rights.roles.length === 0) {
      const actor = await this.directory.known(identity);
      if (actor) await this.sessions.endOutdated(actor);
      throw new Problem(403, 'You are in no group that may use Economizer. Ask an admin to add you.');
    }
    const grant = { actor: await this.directory.admit(identity), ...rights };
    await this.sessions.endOutdated(grant.actor, grant);
    return grant;
  }

  private remember(reply: FastifyReply, value: string, seconds: number): void {
    const attributes = `Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${this.isSecure ? '; Secure' : ''}`;
    void reply.headers({ 'set-cookie': `${this.cookie}=${value}; ${attributes}`, 'referrer-policy': 'no-referrer' });
  }

  /** Where the dashboard shows a failure. Of the client's errors only the messages are used: their causes hold claims. */
  private failed(error: unknown): string {
    const { message, error: code, cause } = error as Error & { error?: string };
    const reason = [message, code ?? (cause as Error | undefined)?.message].filter(Boolean).join(': ').slice(0, 300);
    if (!(error instanceof Problem)) this.log.warn({ reason }, 'A sign-in failed');
    const text = error instanceof Problem ? message : `The sign-in failed (${reason.replace(/[^ -~]/g, '?')}).`;
    return `/#error=${encodeURIComponent(text)}`;
  }
}
