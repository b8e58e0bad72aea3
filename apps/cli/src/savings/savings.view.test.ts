import { caveatsOf } from '@economizer/ledger/reports/totals';
import { noUsage } from '@economizer/pricing/usage';
import { Repository } from '../../../../test/ledger/repository';
import { costing, inArm, task } from '../../../../test/ledger/tasks';
import { renderSavings } from './savings.view';

const textOf = ({ summary, measured, lines }: Repository) =>
  renderSavings({ ...summary, measured, ...caveatsOf(lines), repositories: 1, fallbacks: [] });

it('shows a measured loss in dollars', () => {
  const tasks = Array.from({ length: 400 }, (_, index) => task([costing(index % 10 ? 3 : 1)], inArm(index % 10 > 0)));
  expect(textOf(new Repository().close(tasks))).toContain('Saved: -$720.00 (');
});

it('shows our own calls and the net saving as unknown where our model is unpriced', () => {
  const usage = { ...noUsage(), input: 1_000 };
  const repository = new Repository()
    .close([task([costing(1)])])
    .add({ type: 'model-answered', request: 'r', purpose: 'judge-loop', task: 'ab', model: 'in-house-7b', usage });
  expect(textOf(repository)).toMatch(/our own model calls +unknown\nnet +unknown\n.*our own calls +unknown/s);
});
