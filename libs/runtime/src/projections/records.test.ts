import type { Learner } from '@economizer/contracts/learner';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { useFrames } from '../../../../test/harness/frame';
import { ProjectionRun } from './run';
import { recordCollection } from './storage';

const repo = 'example.com/acme/shop';
const frame = useFrames();

/** Counts its events in one record, which another record names, and notes each count that it finds. */
const counter: Learner<any> = {
  name: 'ledger',
  version: 1,
  initial: () => ({ found: [] }),
  needs: (_recorded, { records }) => ['name', ...((records.get('name') as string[]) ?? [])],
  evolve({ found }, { event }, { records }) {
    if (event.type !== 'fallback-lifted') return;
    const [key] = (records.get('name') as string[]) ?? [];
    if (!key) return records.set('name', ['count']);
    const record = (records.get(key) as { count: number }) ?? { count: 0 };
    found.push(record.count++);
    records.set(key, record);
  },
  section: ({ found }) => found,
};

const events = (from: number, to: number): any[] =>
  Array.from({ length: to - from + 1 }, (_, index) => ({
    seq: from + index,
    at: 0,
    event: { type: 'fallback-lifted' },
  }));
const open = () => {
  const { platform, log } = frame();
  return ProjectionRun.open({ learner: counter, documents: platform.documents, events: platform.events, log }, repo);
};
async function readTo(run: ProjectionRun, position: number) {
  return (await run.learn(events(run.position + 1, position))) ?? (await run.save());
}
const found = async () => ((await open()).state as any).found;
const stored = async () =>
  (await frame().platform.documents.list<any>(recordCollection('ledger'))).map((each) => each.value);

it('counts each event once after a crash between the records and the checkpoint', async () => {
  const { documents } = frame().platform;
  const run = await open();
  await readTo(run, 3);
  const put = documents.put.bind(documents);
  const dying = jest
    .spyOn(documents, 'put')
    .mockImplementation((name, document) =>
      name === 'state:ledger' ? Promise.reject(new Error('killed')) : put(name, document),
    );
  await expect(readTo(run, 7)).rejects.toThrow('killed');
  dying.mockRestore();

  for (const position of [5, 6, 8, 9]) await readTo(await open(), position);
  expect(await found()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect((await stored())[0].versions.map(({ seq }) => seq)).toEqual([8, 9]);
});

it('is not misled by a replica that read further and lost, and stops one that fell behind before it writes', async () => {
  await readTo(await open(), 2);
  const [winner, loser, late] = [await open(), await open(), await open()];
  await loser.learn(events(3, 6));
  await readTo(winner, 4);
  expect(await loser.save()).toBe('conflict');
  await readTo(winner, 5);
  expect(await late.learn(events(3, 9))).toBe('conflict');
  await readTo(winner, 7);
  expect(await found()).toEqual([0, 1, 2, 3, 4, 5]);
});

it('starts a rebuild without records, and removes the old ones', async () => {
  const run = await open();
  await readTo(run, 3);
  const rebuild = { seq: 4, at: 0, event: { type: 'rebuild-requested' } } as const;
  await run.learn([rebuild]);
  await run.learn([...events(1, 3).map((each) => ({ ...each, event: { type: 'erased' } })), rebuild]);
  await run.save();
  await run.removeOutdatedPages();
  expect(await stored()).toEqual([]);
  await readTo(run, 7);
  expect(await found()).toEqual([0, 1]);
});

it('gives the same in memory, where a record that was not named is refused too', () => {
  const play = (learner: Learner) => {
    const memory = new InMemory([learner], presetSettings('default'));
    for (const { event } of events(1, 4)) memory.add(event);
    return memory.section(learner);
  };
  expect(play(counter)).toEqual([0, 1, 2]);
  expect(() => play({ ...counter, needs: () => ['name'] })).toThrow('count was not named');
});
