import { setTimeout as sleep } from 'node:timers/promises';
import { addAlias, listAliases, removeAlias } from '@economizer/contracts/api/aliases';
import type { Answer } from '@economizer/contracts/api/route';
import { connect } from '../server/connect';
import { type JsonOption, report, table } from '../terminal/report';

/** How long `add` waits for the history to be moved. The move goes on without it. */
const wait = { times: 120, ms: 250 };

function render({ aliases }: Answer<typeof listAliases>): string {
  if (aliases.length === 0) return 'No repository has an alias.';
  const rows = aliases.map(({ repo, to, joined }) => [repo, to, joined ? 'joined' : 'being moved']);
  return table(['alias', 'stands for', 'history'], rows);
}

export async function list(options: JsonOption): Promise<void> {
  report(options, await connect().call(listAliases, {}), render);
}

export async function add(repo: string, to: string, options: JsonOption): Promise<void> {
  const api = connect();
  let answer = await api.call(addAlias, { body: { repo, to } });
  for (let times = 0; times < wait.times && answer.aliases.some(({ joined }) => !joined); times++) {
    await sleep(wait.ms);
    answer = await api.call(listAliases, {});
  }
  report(options, answer, render);
}

export async function remove(repo: string, options: JsonOption): Promise<void> {
  report(options, await connect().call(removeAlias, { body: { repo } }), render);
}
