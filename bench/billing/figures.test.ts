import { ledgerFigures } from './figures';

const played = (usd: number, netUsd = 0, maskedTools = ['Workflow']): any => ({
  bills: [{ usd }],
  ledger: { costUsd: usd, computed: { netUsd } },
  traces: [{ task: { assignment: { applied: { maskedTools } } } }],
});
const passes = (ours: any) =>
  ledgerFigures(ours, played(100)).every(({ value, mustReach }: any) => !mustReach || value <= mustReach.atMost);

it('holds the credit to a fifth of the billed saving, however small that is', () => {
  expect([0, 0.79, 0.81, 1.19, 1.21].map((usd) => passes(played(99, usd)))).toEqual([false, false, true, true, false]);
});

it('allows no credit where no lever was applied', () => {
  expect([0, 0.1].map((usd) => passes(played(99.9, usd, [])))).toEqual([true, false]);
});
