import type { Learner } from '@economizer/contracts/learner';
import { learners } from '@economizer/policy/learners';
import { toolStats } from '@economizer/tools/learner';
import { nextRecord, readRecord } from './behaviour';

it('finds each learner behaving as recorded; after a deliberate change, run `npm run record:learners`', () => {
  const record = readRecord();
  expect(nextRecord(record, learners)).toEqual(record);
});

it('refuses to record a changed rule under a released version', () => {
  const { name, version } = toolStats;
  const released = { [name]: { ...nextRecord({}, [toolStats])[name], released: version } };
  const changed: Learner<any> = {
    ...toolStats,
    evolve: (state, recorded, context) => void (recorded.seq % 50 === 20 || toolStats.evolve(state, recorded, context)),
  };
  expect(() => nextRecord(released, [changed])).toThrow(`Raise its version above ${version}`);
  expect(nextRecord(released, [{ ...changed, version: version + 1 }])[name].version).toBe(version + 1);
});
