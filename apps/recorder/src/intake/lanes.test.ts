import { Unrecordable } from '../tasks/recording';
import { Lanes } from './lanes';

function lanesOver(writes: string[][]) {
  const record = async (_repo, batches) => {
    writes.push(batches.map(({ name }) => name));
    if (batches.some(({ name }) => name === 'bad')) throw new Unrecordable('no');
    return ({ name }) => `receipt of ${name}`;
  };
  const lanes = new Lanes({ record } as any);
  return { lanes, send: (repo: string, name: string, bytes = 1) => lanes.record(repo, { name } as any, bytes) };
}

it('stores the batches that shared a write with an unrecordable one', async () => {
  const writes: string[][] = [];
  const { send } = lanesOver(writes);
  const receipts = await Promise.all(['a', 'bad', 'b'].map((name) => send('shop', name).catch(() => 'refused')));
  expect(receipts).toEqual(['receipt of a', 'refused', 'receipt of b']);
  expect(writes).toEqual([['a', 'bad', 'b'], ['a'], ['bad'], ['b']]);
});

it('is full for the repository that floods, and only until it is written', async () => {
  const { lanes, send } = lanesOver([]);
  const flood = Promise.all([send('shop', 'a', 900_000), send('shop', 'b', 900_000)]);
  expect([lanes.isFull('shop'), lanes.isFull('blog')]).toEqual([true, false]);
  await flood;
  expect(lanes.isFull('shop')).toBe(false);
});
