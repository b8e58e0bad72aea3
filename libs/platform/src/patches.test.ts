import fc from 'fast-check';
import { digestBefore } from '@economizer/contracts/events';
import { patchOf, withPatchesApplied } from './patches';

const list = fc.array(fc.oneof(fc.nat(3), fc.record({ turn: fc.nat(3) }), fc.array(fc.nat(1))), { maxLength: 20 });
const digest = fc.record({ turns: list, steps: fc.oneof(list, fc.nat()), events: fc.nat(2) }, { requiredKeys: [] });

it('gives back both digests of any correction', () =>
  fc.assert(
    fc.asyncProperty(digest, digest, async (old, next) => {
      const added = Object.keys(next).filter((field) => !(field in old));
      const patch = patchOf({ type: 'task-corrected', digest: next, before: old, added } as any, 1);
      const stored = [{ type: 'task-closed', digest: old }, patch].map((event, at) => ({
        seq: at + 1,
        key: 'k',
        event,
      }));
      const [, { event }] = await withPatchesApplied<any>(JSON.parse(JSON.stringify(stored)), () =>
        Promise.resolve([]),
      );
      expect([digestBefore(event), event.digest]).toEqual([old, next]);
    }),
    { numRuns: 500 },
  ));

it('reads a patch with more new items than a call can have arguments', async () => {
  const [old, next] = [1, 200_000].map((length) => ({ turns: Array.from({ length }, (_, turn) => turn) }));
  const patch = patchOf({ type: 'task-corrected', digest: next, before: old } as any, 1);
  const stored = [{ type: 'task-closed', digest: old }, patch].map((event) => ({ key: 'k', event }));
  const [, { event }] = await withPatchesApplied<any>(stored, () => Promise.resolve([]));
  expect(JSON.stringify(event.digest)).toBe(JSON.stringify(next));
});
