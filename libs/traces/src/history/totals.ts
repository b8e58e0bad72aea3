import type { TracePart } from '@economizer/contracts/trace';

export interface Totals {
  tasks: number;
  requests: number;
  tokens: { input: number; cacheRead: number; cacheWrite: number; output: number };
}

export function totalsOf(tasks: readonly Pick<TracePart, 'events'>[]): Totals {
  const tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  let requests = 0;
  for (const { events } of tasks) {
    for (const event of events) {
      if (event.type !== 'request') continue;
      requests++;
      tokens.input += event.usage.input;
      tokens.cacheRead += event.usage.cacheRead;
      tokens.cacheWrite += event.usage.cacheWrite + event.usage.cacheWrite1h;
      tokens.output += event.usage.output;
    }
  }
  return { tasks: tasks.length, requests, tokens };
}
