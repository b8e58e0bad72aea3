import { UnrecordableTask } from '../tasks/recording';
import { BatchWriter } from './batch-writer';

function writerOver(writes: string[][]) {
  const record = async (_repo, batches) => {
    writes.push(batches.map(({ name }) => name));
    if (batches.some(({ name }) => name === 'bad')) throw new UnrecordableTask('no');
    return ({ name }) => `receipt of ${name}`;
  };
  const writer = new BatchWriter({ record } as any);
  return {
    writer,
    send: (repo: string, name: string, bytes = 1) =>
      writer.record(repo, { name, grant: { actor: 'ann' } } as any, bytes),
  };
}

it('stores the batches that shared a write with an unrecordable one', async () => {
  const writes: string[][] = [];
  const { send } = writerOver(writes);
  const receipts = await Promise.all(['a', 'bad', 'b'].map((name) => send('shop', name).catch(() => 'refused')));
  expect(receipts).toEqual(['receipt of a', 'refused', 'receipt of b']);
  expect(writes).toEqual([['a', 'bad', 'b'], ['a'], ['bad'], ['b']]);
});

it('is full for the repository that floods, and only until it is written', async () => {
  const { writer, send } = writerOver([]);
  const flood = Promise.all([send('shop', 'a', 900_000), send('shop', 'b', 900_000)]);
  expect([writer.isFull('shop'), writer.isFull('blog')]).toEqual([true, false]);
  await flood;
  expect(writer.isFull('shop')).toBe(false);
});
