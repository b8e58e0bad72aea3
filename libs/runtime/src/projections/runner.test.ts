import type { Learner } from '@economizer/contracts/learner';
import { useFrames } from '../../../../test/harness/frame';
import { until } from '../../../../test/harness/until';
import { ProjectionReader } from './reader';
import { LearnerRunner } from './runner';
import { pageCollection } from './storage';

const repo = 'example.com/acme/shop';
const frame = useFrames();

/** Adds its version to a sum for each of the tests' events, and hands that on and writes it to a page. */
const leader = (version: number): Learner<any> => ({
  name: 'skill-proposer',
  version,
  initial: () => ({ sum: 0 }),
  evolve(state, { event }, { hand }) {
    if (event.type !== 'fallback-lifted') return;
    state.sum += version;
    hand(version);
  },
  section: ({ sum }) => sum,
});

const follower: Learner<any> = {
  ...leader(1),
  name: 'detector-evaluator',
  follows: leader(1),
  evolve: (state, _recorded, { received }) => received.forEach((value) => (state.sum += value)),
};

async function replicaOf(learner: Learner) {
  const { platform, config, background, metrics, log, stop } = frame();
  await new LearnerRunner(learner, platform, config, background, metrics, log).onModuleInit();
  const lag = async () =>
    (await metrics.registry.getSingleMetric('economizer_learner_lag_events')!.get()).values[0]!.value;
  return { stop, lag };
}

const add = (count: number) => frame().streams.append(repo, Array(count).fill({ event: { type: 'fallback-lifted' } }));
const sectionOf = async (learner: Learner) => {
  const { documents, bus } = frame().platform;
  return (await new ProjectionReader(documents, bus).sections(learner)).get(repo);
};
const untilSum = (learner: Learner, sum: number) =>
  until(`the sum is ${sum}`, async () => (await sectionOf(learner)) === sum, 20_000);

it('removes the pages of the pass before a rebuild, though it dies as soon as the new one is published', async () => {
  const { platform, streams } = frame();
  const generations = async () =>
    (await platform.documents.list(pageCollection('skill-proposer'))).map(({ key }) => key.split('\n')[1]);
  const first = await replicaOf(leader(1));
  await add(2);
  await untilSum(leader(1), 2);
  const remove = jest.spyOn(platform.documents, 'remove').mockRejectedValue(new Error('killed'));
  await streams.requestRebuild(repo);
  await until('it tries', () => remove.mock.calls.length > 0);
  await first.stop();
  remove.mockRestore();
  expect(await generations()).toEqual(['1.0', '1.3']);

  await replicaOf(leader(1));
  await until('one pass is left', async () => (await generations()).length === 1, 20_000);
  expect(await generations()).toEqual(['1.3']);
});

it("learns again by new rules, hides the old version's section, and has a follower that was away follow", async () => {
  const old = [await replicaOf(leader(1)), await replicaOf(follower)];
  await add(3);
  await untilSum(follower, 3);
  await Promise.all(old.map(({ stop }) => stop()));
  expect(await sectionOf(leader(2))).toBeUndefined();

  await replicaOf(leader(2));
  await untilSum(leader(2), 6);
  await replicaOf({ ...follower, follows: leader(2) });
  await untilSum(follower, 6);
});

it('follows no other version of a learner than its own release has', async () => {
  await replicaOf(leader(1));
  await add(3);
  await untilSum(leader(1), 3);
  const newer = { ...follower, follows: leader(2), evolve: jest.fn(follower.evolve) };
  await replicaOf(newer);
  await replicaOf(leader(2));
  await untilSum(follower, 6);
  expect(newer.evolve.mock.calls.map(([, , { received }]) => received)).toEqual([[2], [2], [2]]);
});

it('after a rollback reports what a newer release left unread, and takes it back at a rebuild', async () => {
  const newer = await replicaOf(leader(2));
  await add(2);
  await untilSum(leader(2), 4);
  await newer.stop();

  const older = await replicaOf(leader(1));
  await add(3);
  await until('the lag is 3', async () => (await older.lag()) === 3, 20_000);
  expect(await sectionOf(leader(2))).toBe(4);
  await frame().streams.requestRebuild(repo);
  await untilSum(leader(1), 5);
  await until('the lag is 0', async () => (await older.lag()) === 0);
});

it('reports its whole lag from the start on every replica, and none once any of them has read the events', async () => {
  await add(7);
  const replicas = [await replicaOf(follower), await replicaOf(follower)];
  const lags = () => Promise.all(replicas.map(({ lag }) => lag()));
  expect(await lags()).toEqual([7, 7]);

  await replicaOf(leader(1));
  await untilSum(follower, 7);
  await until('no lag is left', async () => (await lags()).every((lag) => lag === 0), 20_000);
});

it('keeps nothing of an event at which a rule threw, live and in a rebuild', async () => {
  const faulty: Learner<any> = {
    ...leader(1),
    evolve(state, { event, seq }, { explain }) {
      if (event.type !== 'fallback-lifted') return;
      state.sum += 10 ** seq;
      explain(`event ${seq}`);
      if (seq === 2 || seq === 3) throw new Error('a fault in a rule');
    },
  };
  const { platform, streams } = frame();
  const reasons = async () =>
    (await new ProjectionReader(platform.documents, platform.bus).reasons(faulty, repo)).map(({ seq }) => seq);
  await add(4);
  await replicaOf(faulty);
  await untilSum(faulty, 10_010);
  expect(await reasons()).toEqual([1, 4]);

  await streams.requestRebuild(repo);
  await add(1);
  await untilSum(faulty, 1_010_010);
  expect(await reasons()).toEqual([1, 4, 6]);
});
