import { setTimeout as sleep } from 'node:timers/promises';

export { until } from '../../scripts/cluster/until';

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
