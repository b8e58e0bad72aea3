import { Metrics } from '@economizer/platform/service/metrics';
import { batchesOf } from '@economizer/traces/batches';
import { taskPart } from '../../../../test/harness/batches';
import { AdmissionControl } from './admission-control';

describe('the waiting room', () => {
  const metrics = new Metrics();
  let room: AdmissionControl;
  let failures: ((error: Error) => void)[];
  let held: Promise<unknown>[];
  beforeEach(() => {
    metrics.batches().reset();
    [room, failures, held] = [new AdmissionControl(metrics), [], []];
  });

  /** How many of them reach the queue, which answers none. */
  function offer(count: number, actor: string, repo: string, bytes = 0) {
    const body = Buffer.from(JSON.stringify(batchesOf(repo, [taskPart()])[0]).padEnd(bytes));
    const before = failures.length;
    for (let n = 0; n < count; n++) held.push(room.hold(actor, body, () => new Promise((_, no) => failures.push(no))));
    return failures.length - before;
  }

  it.each([
    [0, 24],
    [1_000_000, 2],
  ])('takes of a flood of %i bytes each only %i, and those of other repositories and actors', async (bytes, taken) => {
    expect(offer(100, 'ci', 'example.com/noisy', bytes)).toBe(taken);
    expect(await held.at(-1)).toEqual({ status: 'busy', retryAfterMs: 1_000 });
    expect((await metrics.batches().get()).values).toEqual([{ labels: { status: 'busy' }, value: 100 - taken }]);
    expect([offer(1, 'ci', 'example.com/quiet'), offer(1, 'other', 'example.com/noisy')]).toEqual([1, 1]);
  });

  it('holds 48 MB in all, and has room again once they have failed', async () => {
    const fill = () => Array.from({ length: 60 }, (_, n) => offer(1, 'ci', `example.com/${n}`, 1_000_000));
    expect(fill().filter(Boolean)).toHaveLength(48);
    for (const fail of failures) fail(new Error('No receipt.'));
    await Promise.allSettled(held);
    expect(fill().filter(Boolean)).toHaveLength(48);
  });
});
