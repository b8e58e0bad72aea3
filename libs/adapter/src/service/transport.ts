import type { Receipt } from '@economizer/contracts/trace';
import { isFields } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import { problemOf, request } from './http';

export type Judge = 'relevance' | 'loop';

/** How batches and questions reach the service. Both throw where it gives no answer of its own. */
export interface Transport {
  send(batch: string): Promise<Receipt>;
  ask(judge: Judge, question: object): Promise<unknown>;
  close(): Promise<void>;
}

export const receiptTimeoutMs = 30_000;
/** Above the longest deadline that the service may give a judge. */
export const judgeTimeoutMs = 55_000;

const judgePaths = { relevance: '/v1/policy/resolve', loop: '/v1/loops/verdict' };
const refusals: Partial<Record<number, Extract<Receipt, { status: 'refused' }>['cause']>> = {
  400: 'invalid',
  422: 'invalid',
  413: 'too-large',
  403: 'forbidden',
};

export function isReceipt(value: unknown): value is Receipt {
  return isFields(value) && (value.status === 'stored' || value.status === 'refused' || value.status === 'busy');
}

export function httpTransport(connection: Connection): Transport {
  return {
    async send(body) {
      const answer = await request(connection, { path: '/v1/events', body, timeoutMs: receiptTimeoutMs });
      if (answer.status < 300 && isReceipt(answer.json)) return answer.json;
      if (answer.status === 429) return { status: 'busy', retryAfterMs: answer.retryAfterMs ?? 0 };
      const [cause, detail] = [refusals[answer.status], problemOf(answer)];
      if (cause && detail !== undefined) return { status: 'refused', cause, detail };
      throw new Error(detail ?? `it answered ${answer.status} with no receipt`);
    },
    async ask(judge, question) {
      const body = JSON.stringify(question);
      const answer = await request(connection, { path: judgePaths[judge], body, timeoutMs: judgeTimeoutMs });
      if (answer.status >= 300) throw new Error(problemOf(answer) ?? `it answered ${answer.status}`);
      return answer.json;
    },
    close: () => Promise.resolve(),
  };
}
