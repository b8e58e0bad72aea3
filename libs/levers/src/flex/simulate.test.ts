import { conversationOf, played } from '../../../../test/ledger/conversation';

function tasksOf(facts: object = {}, turnFacts: object = {}) {
  const tasks = conversationOf([[0, 1_000, 2_000, 3_000, 4_000]], { agent: 'codex', mode: 'headless', ...facts });
  for (const turn of tasks[0].turns) Object.assign(turn, { model: 'gpt-6.3-astra', ...turnFacts });
  return tasks;
}
const onFlex = (turns: any[]) => turns.map(({ tier }) => tier === 'flex');
const values = { flex: '600s' };

it('moves a whole task, or in the pessimistic case half of it, and then reads nothing from the cache', () => {
  expect(onFlex(played(tasksOf(), { values }))).toEqual([true, true, true, true]);
  const turns = played(tasksOf(), { values, isPessimistic: true });
  expect(onFlex(turns)).toEqual([true, true, false, false]);
  expect(turns.slice(1).map(({ usage }) => usage.cacheRead > 0)).toEqual([true, false, true]);
});

it.each([
  ['interactive work', { mode: 'interactive' }, {}],
  ['a subscription', { billing: 'subscription' }, {}],
  ['another provider', {}, { provider: 'openrouter' }],
  ['a model without the tier', { agent: 'pi' }, { model: 'claude-opus-5-6' }],
  ['a tier that the user chose', {}, { tier: 'priority' }],
])('leaves %s alone', (_, facts, turnFacts) => {
  expect(onFlex(played(tasksOf(facts, turnFacts), { values }))).not.toContain(true);
});
