import { auditLog, dropParked, listParked, retryParked } from '@economizer/contracts/api/data';
import { count } from '@economizer/format/figures';
import { utcTime } from '@economizer/format/time';
import { connect } from '../server/connect';
import { type JsonOption, report, table } from '../terminal/report';

interface AuditOptions extends JsonOption {
  limit?: number;
  before?: number;
}

const none = 'No batch is parked.';

export async function listBatches(options: JsonOption): Promise<void> {
  report(options, await connect().call(listParked, {}), ({ batches }) => {
    const rows = batches.map(({ id, at, actor, repo = '', bytes, reason }) => [
      id,
      utcTime(at),
      actor,
      repo,
      count(bytes),
      reason,
    ]);
    return rows.length > 0 ? table(['id', 'parked', 'actor', 'repository', 'bytes', 'reason'], rows) : none;
  });
}

export async function retryBatches(given: string[], options: JsonOption): Promise<void> {
  const api = connect();
  const ids = given.length > 0 ? given : (await api.call(listParked, {})).batches.map(({ id }) => id);
  const results: { id: string; stored: boolean; result: string }[] = [];
  for (const id of ids) {
    const result = await api.call(retryParked, { params: { id } }).then(
      (receipt) => (receipt.status === 'refused' ? receipt.detail : receipt.status),
      (error: unknown) => (error as Error).message,
    );
    results.push({ id, stored: result === 'stored', result });
  }
  if (results.some(({ stored }) => !stored)) process.exitCode = 1;
  report(options, { results }, () =>
    ids.length > 0
      ? table(
          ['id', 'result'],
          results.map(({ id, result }) => [id, result]),
        )
      : none,
  );
}

export async function dropBatches(ids: string[], options: JsonOption): Promise<void> {
  const api = connect();
  for (const id of ids) await api.call(dropParked, { params: { id } });
  report(options, { dropped: ids }, () => `Dropped ${ids.join(', ')}.`);
}

export async function audit({ json, ...query }: AuditOptions): Promise<void> {
  report({ json }, await connect().call(auditLog, { query }), ({ entries }) => {
    const rows = entries.map(({ seq, at, actor, action, detail }) => [
      String(seq),
      utcTime(at),
      actor ?? '(service)',
      action,
      JSON.stringify(detail),
    ]);
    return rows.length > 0
      ? table(['number', 'when', 'who', 'what', 'detail'], rows)
      : 'No admin has done anything yet.';
  });
}
