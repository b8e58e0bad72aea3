import { Turns } from './turns';

it('counts one turn for calls that were made together, once the transcript has shown them', () => {
  const turns = new Turns();
  let counted = 0;
  for (const calls of [3, 1, 2, 1, 1, 1]) {
    for (let call = 0; call < calls; call++) counted += Number(turns.takeNew());
    for (const type of ['request', ...Array(calls).fill('call')]) turns.read({ type });
  }
  expect(counted).toBe(6);
});
