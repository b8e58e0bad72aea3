import { findPerson, revokeActor } from '@economizer/contracts/api/sign-in';
import { utcTime } from '@economizer/format/time';
import { connect } from '../server/connect';
import { type JsonOption, report, table } from '../terminal/report';

export async function person(name: string, options: JsonOption & { revoke?: boolean }): Promise<void> {
  const api = connect();
  const { people } = await api.call(findPerson, { body: { name } });
  if (people.length === 0) throw new Error(`Nobody has signed in as ${name}. Try their email address or user name.`);
  for (const { actor, tokens } of options.revoke ? people : [])
    if (tokens.length > 0) await api.call(revokeActor, { params: { actor } });
  const rows = people.map(({ actor, signedInAt, tokens }) => [actor, utcTime(signedInAt), String(tokens.length)]);
  report(options, { people }, () =>
    table(['actor', 'last sign-in', options.revoke ? 'tokens revoked' : 'tokens'], rows),
  );
}
