import type { Role } from '@economizer/contracts/access';
import { issueToken, listTokens, revokeIssued, revokeToken } from '@economizer/contracts/api/admin';
import type { Answer } from '@economizer/contracts/api/route';
import type { Token } from '@economizer/contracts/organisation';
import { utcMinute, utcTime } from '@economizer/format/time';
import { connect } from '../server/connect';
import { type JsonOption, report, table } from '../terminal/report';

interface TokenOptions extends JsonOption {
  actor?: string;
  role?: string[];
  repo?: string[];
  team?: string;
  trusted?: boolean;
  days?: string;
}

interface ListOptions extends JsonOption {
  issuedBy?: string;
  since?: string;
}

interface RevokeOptions extends ListOptions {
  cascade?: true;
}

export async function create({ role, repo: repos, days, json, ...rest }: TokenOptions): Promise<void> {
  const roles = role?.flatMap((each) => each.toLowerCase().split(',')) as Role[] | undefined;
  const body = { ...rest, roles, repos, days: days === undefined ? undefined : Number(days) };
  report({ json }, await connect().call(issueToken, { body }), ({ token, id, grant, expiresAt }) => {
    process.stderr.write(
      `Token ${id} of actor ${grant.actor}, valid until ${utcTime(expiresAt)}. It is shown only now:\n`,
    );
    return token;
  });
}

export async function list({ json, ...query }: ListOptions): Promise<void> {
  report({ json }, await connect().call(listTokens, { query }), ({ tokens, adminToken }) => {
    const none = query.issuedBy
      ? 'No valid token matches.'
      : 'No token has been issued. `economizer token create` makes one.';
    const listed = tokens.length > 0 ? tableOf(tokens) : none;
    return adminToken ? `${listed}\n\nThe admin token in use has the id ${adminToken}.` : listed;
  });
}

export async function revoke(id: string | undefined, { json, cascade, issuedBy, since }: RevokeOptions): Promise<void> {
  if (id && !issuedBy && !since) {
    const answer = await connect().call(revokeToken, { params: { id }, query: { cascade: cascade && 'true' } });
    report({ json }, answer, renderRevoked);
  } else if (issuedBy && !id) {
    const answer = await connect().call(revokeIssued, { query: { issuedBy, since } });
    report({ json }, answer, ({ tokens }) => `Revoked:\n${tableOf(tokens)}`);
  } else throw new Error("Give either a token's id or --issued-by. --since goes with --issued-by.");
}

function renderRevoked({ id, grant, revokedWithIt, stillValid }: Answer<typeof revokeToken>): string {
  const parts = [`Revoked token ${id} of actor ${grant.actor}.`];
  if (revokedWithIt.length > 0) parts.push(`Revoked with it:\n${tableOf(revokedWithIt)}`);
  if (stillValid.length > 0) {
    parts.push(
      `These came from it, and stay valid:\n${tableOf(stillValid)}`,
      `If it leaked, revoke them too: economizer token revoke --issued-by ${id}`,
    );
  }
  return parts.join('\n\n');
}

function tableOf(tokens: readonly Token[]): string {
  const rows = tokens.map(({ id, issuedAt, expiresAt, issuers: [issuer] = [], grant }) => [
    id,
    `${grant.actor}${grant.trusted ? ' (trusted)' : ''}`,
    grant.roles.join(', '),
    grant.repos.join(', '),
    grant.team ?? '',
    issuer ? `${issuer.actor}${issuer.id ? ` (${issuer.id})` : ''}` : '',
    utcMinute(issuedAt),
    utcMinute(expiresAt),
  ]);
  return table(['id', 'actor', 'roles', 'repositories', 'team', 'issued by', 'issued (UTC)', 'expires (UTC)'], rows);
}
