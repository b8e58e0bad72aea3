import { Gathering } from './gathering';

beforeEach(() => jest.useFakeTimers({ now: 100 }));
afterEach(() => jest.useRealTimers());

function gathering() {
  const [gate, passed] = [new Gathering(500, 32), [] as string[]];
  const send = (...actors: string[]) => {
    for (const actor of actors) void gate.wait(actor).then(() => passed.push(actor));
    return jest.advanceTimersByTimeAsync(0);
  };
  const many = (name: string, count: number) => send(...Array.from({ length: count }, (_, at) => `${name}${at}`));
  return { send, many, passed };
}

it('holds batches until the next tick once many actors send, except those of an actor who has just sent', async () => {
  const { send, many, passed } = gathering();
  await many('early', 39);
  expect(passed.splice(0)).toHaveLength(39);
  await send('ann', 'early0', 'bob');
  await jest.advanceTimersByTimeAsync(399);
  expect(passed).toEqual(['early0']);
  await jest.advanceTimersByTimeAsync(1);
  expect(passed).toEqual(['early0', 'ann', 'bob']);

  await jest.advanceTimersByTimeAsync(5_000);
  await send('cy');
  expect(passed.at(-1)).toBe('cy');
});

it('does not limit the rate: a full group goes at once', async () => {
  const { many, passed } = gathering();
  await many('actor', 39 + 64 + 5);
  expect(passed).toHaveLength(39 + 64);
});
