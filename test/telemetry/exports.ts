import { randomUUID } from 'node:crypto';
import { getSavings } from '@economizer/contracts/api/savings';
import type { Service } from '../harness/service';
import { until } from '../harness/until';

type Attributes = Record<string, string | number | undefined>;

export const exportOf = (records: Attributes[]) => {
  const valueOf = (value: unknown) => (typeof value === 'number' ? { intValue: value } : { stringValue: value });
  const logRecords = records.map((record) => ({
    attributes: Object.entries(record).map(([key, value]) => ({ key, value: valueOf(value) })),
  }));
  return JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
};

/** The log records of a new conversation of Claude Code's, at so many milliseconds after its start. */
export function claudeLog(shared: Attributes = {}) {
  const [conversation, start] = [randomUUID(), Date.now() - 600_000];
  const record = (event: string, after: number, own: Attributes = {}) => ({
    'session.id': conversation,
    'event.name': event,
    'event.timestamp': new Date(start + after).toISOString(),
    ...shared,
    ...own,
  });
  return {
    conversation,
    start,
    prompt: (after: number) => record('user_prompt', after),
    request: (after: number, input: number, own?: Attributes) =>
      record('api_request', after, { model: 'claude-sonnet-4-5', input_tokens: input, output_tokens: 10, ...own }),
  };
}

export const post = (to: { url: string; token: string }, body: string | Buffer, headers: object = {}) =>
  fetch(`${to.url}/v1/logs`, {
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${to.token}`, 'content-type': 'application/json', ...headers },
  });

/** Waits until the report for the repositories has these figures. */
export async function expectSpend({ api }: Service, repos: string, figures: object) {
  const check = async () => expect(await api.call(getSavings, { query: { repos } })).toMatchObject(figures);
  await until('the spend is booked', () => check().then(() => true), 20_000).catch(check);
}
