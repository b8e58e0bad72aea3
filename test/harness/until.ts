import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` gives something truthy. A check that throws counts as not yet. */
export async function until<Result>(what: string, check: () => Result | Promise<Result>, timeoutMs = 60_000) {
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

/** Repeats assertions, a second apart, until they hold. Past the time it throws their last failure. */
export async function eventually(assert: () => Promise<unknown>, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(1_000)) {
    try {
      return void (await assert());
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
