import { Repository } from '../../../../test/ledger/repository';
import { conversationsWith, costing, inArm, minute, Provider, task } from '../../../../test/ledger/tasks';
import { Totals } from './table';
import { figuresOf, sumOf } from './totals';
import { cheapestRead, contentsOf, viewsOf } from './views';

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

it("reads one model's tables alone, and of the smallest view that has them", () => {
  const turns = [costing(1), { ...costing(1), model: 'claude-haiku-4-5' }];
  const tasks = Array.from({ length: 60 }, (_, index) => task(turns, {}, { id: `p${index}`, trusted: true }));
  const views = new Map(viewsOf(new Repository().close(tasks).lines));
  const read = (...dimensions: ('actor' | 'model')[]) => {
    const selection = { model: (key: unknown) => key === 'claude-haiku-4-5' };
    const { view, parts } = cheapestRead({ dimensions, depth: 'figures' }, selection, contentsOf(views));
    return parts.map((part) => views.get(view)![part]!.columns.model!.codes.length);
  };
  expect([read('actor', 'model'), read('model')]).toEqual([[60], [2]]);
});
