import type { Role } from '@economizer/contracts/access';
import { issueToken, listTokens, revokeToken } from '@economizer/contracts/api/admin';
import { connect } from '../server/connect';
import { type JsonOption, report, table } from '../terminal/report';
import { moment } from '../terminal/text';

export interface TokenOptions extends JsonOption {
  actor?: string;
  role?: string[];
  repo?: string[];
  team?: string;
  trusted?: boolean;
  days?: string;
}

export async function create({ role, repo: repos, days, json, ...rest }: TokenOptions): Promise<void> {
  const roles = role?.flatMap((each) => each.toLowerCase().split(',')) as Role[] | undefined;
  const body = { ...rest, roles, repos, days: days === undefined ? undefined : Number(days) };
  report({ json }, await connect().call(issueToken, { body }), ({ token, id, grant, expiresAt }) => {
    process.stderr.write(
      `Token ${id} of actor ${grant.actor}, valid until ${moment(expiresAt)}. It is shown only now:\n`,
    );
    return token;
  });
}

export async function list(options: JsonOption): Promise<void> {
  report(options, await connect().call(listTokens, {}), ({ tokens }) => {
    if (tokens.length === 0) return 'There is only the admin token. Create another with `economizer token create`.';
    const rows = tokens.map(({ id, expiresAt, grant: { actor, roles, repos, team = '', trusted } }) => [
      id,
      `${actor}${trusted ? ' (trusted)' : ''}`,
      roles.join(', '),
      repos.join(', '),
      team,
      moment(expiresAt),
    ]);
    return table(['id', 'actor', 'roles', 'repositories', 'team', 'expires'], rows);
  });
}

export async function revoke(id: string, options: JsonOption): Promise<void> {
  const revoked = await connect().call(revokeToken, { params: { id } });
  report(options, revoked, ({ grant }) => `Revoked token ${revoked.id} of actor ${grant.actor}.`);
}
