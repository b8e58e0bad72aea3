import { SweptHeads } from './swept-heads';

/** For each of so many sweeps, how often the store had been asked by then. */
async function listings(streams: number, sweeps: number, reconnectsAt?: number) {
  const heads = jest.fn(async () => new Map(Array.from({ length: streams }, (_, at) => [`repo-${at}`, 1])));
  let reconnect = () => {};
  const swept = new SweptHeads({ heads }, { onReconnect: (listener) => (reconnect = listener) });
  const counts: number[] = [];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    if (sweep === reconnectsAt) reconnect();
    expect((await swept.next()).size).toBe(streams);
    counts.push(heads.mock.calls.length);
  }
  return counts;
}

it('lists few streams at every sweep, and many seldom, but at once after a reconnection', async () => {
  expect(await listings(1_000, 3)).toEqual([1, 2, 3]);
  expect(await listings(3_000, 5)).toEqual([1, 1, 1, 2, 2]);
  expect(await listings(3_000, 5, 1)).toEqual([1, 2, 2, 2, 3]);
});
