import { randomUUID } from 'node:crypto';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import type { ApiClient } from '@economizer/network/api-client';

export const request = (input = 100, at?: number) => ({
  type: 'request' as const,
  at,
  model: 'claude-sonnet-4-5',
  usage: { input, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 10 },
});

export const shell = (command: string, excerpt?: string) => ({
  type: 'call' as const,
  tool: 'Bash',
  kind: 'shell' as const,
  status: excerpt ? ('failed' as const) : ('ok' as const),
  exitCode: excerpt ? 127 : 0,
  command,
  excerpt,
  outputChars: 40,
});

/** A whole task of its own conversation, unless `part` says otherwise. */
export function taskPart(part: Record<string, any> = {}): any {
  return {
    capture: 'live',
    from: 0,
    events: [request(), shell('ls'), request()],
    end: { reason: 'completed' },
    ...part,
    task: {
      agent: 'claude-code',
      conversation: randomUUID(),
      prompt: 0,
      mode: 'headless',
      source: 'live',
      ...part.task,
    },
  };
}

/** Sends one batch, and waits until every learner has read it. */
export async function teach(api: ApiClient, repo: string, parts: any[]) {
  const receipt = await api.call(sendEvents, { body: { v: 1, repo, parts } });
  await learned(api, repo, receipt.head);
  return receipt;
}

export async function learned(api: ApiClient, repo: string, until: number) {
  for (let tries = 0; tries < 9; tries++) {
    if ((await api.call(learningProgress, { query: { repo, until } })).learned >= until) return;
  }
  throw new Error(`Event ${until} of ${repo} was never learned.`);
}
