import { presetSettings } from '@economizer/policy/settings';
import { InMemory } from '@economizer/policy/memory';
import { noPrices, pricesDue } from '@economizer/pricing/adoption';
import { groupsOf, Repository } from '../../../test/ledger/repository';
import { closed, corrected, costing, inArm, model, request, task } from '../../../test/ledger/tasks';
import { ledger } from './learner';
import { caveatsOf } from './reports/totals';

const near = (usd: number) => expect.closeTo(usd, 6);
const mine = (usage: object, more = {}) => request(usage, { model: 'in-house-7b', ...more });
const priceOfMine = (perMillion: { input: number; output: number }) => [
  { model: 'in-house-7b', from: '2026-01-01', perMillion },
];

it('prices only from what the stream has adopted, whatever is installed', () => {
  const event = structuredClone(pricesDue(noPrices(), [{ model }], [])!);
  event.prices[0]!.periods[0]!.bySize[0]!.rates.output = 50;
  const memory = new InMemory([ledger], presetSettings('default')).add(closed(task([costing(1)])));
  expect(memory.state(ledger)).toMatchObject({
    curve: { now: { costUsd: 0 } },
    section: { prices: { wanted: [{ model }] } },
  });
  expect(memory.add(event).state(ledger).curve.now.costUsd).toBe(2);
});

it('applies a later price to the measured saving and the curve, and keeps a past fallback', () => {
  const tasks = Array.from({ length: 400 }, (_, index) =>
    task([index % 10 ? mine({ output: 120_000 }) : costing(1)], inArm(index % 10 > 0)),
  );
  const repository = new Repository().close(tasks);
  const give = (output: number) => {
    repository.settings.ledger.prices = priceOfMine({ input: 1, output });
    repository.memory.adoptPrices();
    return [repository.measured.saving?.estimate, repository.memory.state(ledger).curve.now.costUsd];
  };
  expect(repository.measured.saving).toBeNull();
  expect(give(25)).toEqual([near(-2), near(40 + 360 * 3)]);
  expect(repository.decide()).toMatchObject([{ type: 'fallback-started' }]);
  expect(give(2.5)).toEqual([near(0.7), near(40 + 360 * 0.3)]);
  expect(repository.section.fallback).toBeDefined();
});

it('leaves a request unpriced that needs a rate which its price lacks, and names the rate', () => {
  const { summary, lines } = new Repository({ prices: priceOfMine({ input: 1, output: 1 }) }).close([
    task([mine({ input: 1e6 }), mine({ input: 10, cacheWrite: 90 })]),
  ]);
  expect(summary).toMatchObject({ costUsd: 1, unpricedRequests: 1, potential: { totalUsd: 0 } });
  expect(caveatsOf(lines).unpriced).toEqual([{ model: 'in-house-7b', tokens: 100, lacks: ['cacheWrite'] }]);
});

it("prices an unknown model by the agent's own figure, labelled, and takes 0 for no figure", () => {
  const repository = new Repository().close([
    task([mine({ input: 9_000 }, { reportedUsd: 0.25 }), mine({ output: 900 }, { reportedUsd: 0.5 })], inArm(true)),
    task([mine({ input: 500 }, { reportedUsd: 0 })]),
  ]);
  expect(repository.summary).toMatchObject({ costUsd: near(0.75), reportedUsd: near(0.75), unpricedRequests: 1 });
  expect(repository.section.control.treated.sums.usd).toEqual(near(0.75));
  expect(caveatsOf(repository.lines).notes).toEqual([expect.stringMatching(/^in-house-7b.*\$0\.75 is what the agent/)]);
});

it("warns where the agent's figure differs from the list's, whatever the discount", () => {
  const notesAt = (reportedUsd: number) => {
    const prices = [{ model: '*', from: '2026-01-01', discount: 0.5 }];
    return caveatsOf(new Repository({ prices }).close([task([{ ...costing(1), reportedUsd }])]).lines).notes;
  };
  expect(notesAt(1.005)).toEqual([]);
  expect(notesAt(2)).toEqual([expect.stringMatching(/reported \$2\.00 .* cost \$1\.00 at list price/)]);
});

it('keeps tier and speed in the books, and one name for a model', () => {
  const fast = { ...costing(1), model: 'anthropic/claude-opus-4.8', speed: 'fast' };
  const lines = new Repository()
    .close([task([costing(1), fast, { ...costing(1), tier: 'batch' }])])
    .lines.filter(({ amounts }) => amounts.requests);
  expect(lines.map(({ amounts }) => amounts.total)).toEqual([1, 2, 0.5]);
  expect(groupsOf(lines, 'model').map(({ key }) => key)).toEqual([model]);
  expect(groupsOf(lines, 'model', { model: 'claude-opus-4.8' })).toMatchObject([{ requests: 3 }]);
});

it('drops impossible numbers and says so, until a correction mends them', () => {
  const bad = task([costing(1), request({ output: 1e9 })], inArm(true));
  const masked = task([request({ cacheWrite: 9_000 })], inArm(true, { applied: { maskedTools: ['browse'] } }));
  const repository = new Repository().close([
    bad,
    task([{ type: 'catalog', tools: [{ name: 'browse', tokens: 1e9 }] }]),
    task([request({ cacheWrite: 9_000 })], inArm(true, { applied: { injectedTokens: 1e9 } })),
    masked,
  ]);
  expect(repository.summary).toMatchObject({ tasks: 4, costUsd: near(1.1125), computed: { netUsd: 0 } });
  expect(caveatsOf(repository.lines).notes).toEqual([expect.stringMatching(/^In 3 tasks, .*too large to be true/)]);
  repository.add(corrected(bad, { gaps: undefined }));
  expect(caveatsOf(repository.lines).notes).toEqual([expect.stringMatching(/^In 2 tasks/)]);
});

it('keeps a task dated 2099 out of recent days, and finds it when asked', () => {
  const { lines } = new Repository().close([
    task([costing(1)]),
    task([costing(2)], { startedAt: Date.parse('2099-01-01') }),
  ]);
  const since = (from: string) => groupsOf(lines, 'day', { from }, '2026-06-12').map(({ key }) => key);
  expect([since('2026-06-06'), since('2030-01-01')]).toEqual([['2026-06-10'], ['2099-01-01']]);
});
