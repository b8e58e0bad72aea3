import { Repository } from '../../../../test/ledger/repository';
import { conversationsWith, inArm, minute, Provider } from '../../../../test/ledger/tasks';
import { Totals } from './table';
import { figuresOf, sumOf } from './totals';
import { viewsOf } from './views';

it('gives the same figures in every view, though some leave measures out', () => {
  const tasks = conversationsWith(
    20 * minute,
    new Provider('5m', 20_000),
    3,
    inArm(true, { applied: { injectedTokens: 90 } }),
  );
  const { lines } = new Repository().close(tasks);
  const rounded = (figures: object) =>
    JSON.stringify(figures, (_, value) => (typeof value === 'number' ? value.toFixed(9) : value));
  const views = [...viewsOf(lines)].filter(([view]) => view !== 'pullRequests');

  expect(new Set(views.map(([, [table]]) => table!.measures.includes('prefix'))).size).toBe(2);
  for (const [, tables] of views) {
    const [whole] = tables.reduce((totals, table) => totals.add(table), new Totals([])).lines();
    expect(JSON.parse(rounded(figuresOf(whole!.amounts)))).toEqual(JSON.parse(rounded(figuresOf(sumOf(lines)))));
  }
});
