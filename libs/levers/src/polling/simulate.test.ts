import { conversationOf, played } from '../../../../test/ledger/conversation';

function polling(polls: number) {
  const [task] = conversationOf([[0, ...Array.from({ length: polls + 2 }, (_, index) => 1_000 + 100 * index)]]);
  for (const turn of task.turns.slice(1, -1)) turn.polled = true;
  return [task];
}

it('keeps the first and the last poll of a run, and one more each time that the wait has run out', () => {
  // They are 10 seconds apart.
  const kept = (wait: string, isPessimistic = false) =>
    played(polling(9), { values: { polling: wait }, isPessimistic }).filter(({ polled }) => polled).length;
  expect([kept('120s'), kept('30s'), kept('120s', true)]).toEqual([2, 4, 5]);
});

it('still pays once for the text that the dropped polls added', () => {
  const written = (turns: any[]) => turns.reduce((sum, { usage }) => sum + usage.cacheWrite, 0);
  expect(written(played(polling(9), { values: { polling: '120s' } }))).toBe(written(polling(9)[0].turns));
});
