import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` gives something truthy. A check that throws counts as not yet. */
export async function until<Result>(
  what: string,
  check: () => Result | Promise<Result>,
  timeoutMs = 60_000,
): Promise<NonNullable<Result>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  }
  throw new Error(`Waited ${timeoutMs} ms in vain until ${what}.`, { cause });
}
