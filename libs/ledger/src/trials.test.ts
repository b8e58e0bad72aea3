import type { Actor } from '@economizer/contracts/digest';
import type { Trial, TrialEvent } from '@economizer/contracts/ledger';
import { Repository } from '../../../test/ledger/repository';
import { costing, fleet, inTrial, task } from '../../../test/ledger/tasks';
import { decideForTrial } from '@economizer/experiments/decisions';
import { evolveTrials } from '@economizer/experiments/trials/trials';

function started(lever: string, value: string, repos = '*') {
  const trials: Trial[] = [];
  const record = (event: TrialEvent | undefined) => event && evolveTrials(trials, { event, seq: 1, at: 1 });
  record({ type: 'trial-started', trial: { id: 't', lever, value, repos } });
  const repository = (name = 'github.com/acme/shop') => new Repository({}, trials, name);
  const judge = (...repositories: Repository[]) => {
    const event = decideForTrial(
      trials[0]!,
      repositories.map(({ repo, section }) => [repo, section]),
      repositories[0]!.settings.ledger,
    );
    record(event);
    return event;
  };
  return { trials, record, repository, judge };
}

/** Without the lever a conversation costs $1 and succeeds. With it, `failing` of every 100 fail. */
function split(
  count: number,
  { id = 't', usd = 0.7, failing = 0, reported = true, actor = (() => fleet) as (index: number) => Actor } = {},
) {
  return Array.from({ length: count }, (_, index) => {
    const on = index % 2 === 0;
    const success = reported ? !on || (index / 2) % 100 >= failing : undefined;
    return task([costing(on ? usd : 1)], { ...inTrial(id, on), success }, actor(index >> 1));
  });
}

it('serves a running trial evenly, in its own repositories only', () => {
  const { repository } = started('effort', 'low', 'github.com/acme/*');
  expect(repository().serve().trials).toEqual([{ id: 't', lever: 'effort', value: 'low', share: 0.5 }]);
  expect(repository('github.com/other/shop').serve().trials).toEqual([]);
});

it('promotes on pooled evidence that no repository has alone, keeps a holdout, and still rolls back later', () => {
  const { repository, judge, trials } = started('effort', 'low');
  const all = ['a', 'b', 'c', 'd'].map((name) => repository(name).close(split(100)));
  expect(judge(all[0]!)).toBeUndefined();
  expect(judge(...all)).toMatchObject({
    type: 'trial-promoted',
    evidence: { savingPerSolved: { estimate: expect.closeTo(0.3, 6) } },
  });
  expect(repository('new').serve().trials).toMatchObject([{ share: 0.95 }]);
  expect(judge(...all)).toBeUndefined();

  judge(...all, repository('e').close(split(600, { failing: 40 })));
  expect(trials).toMatchObject([
    { status: 'rolled-back', decision: { reason: expect.stringMatching(/^Success fell by/) } },
  ]);
  expect(repository('new').serve().trials).toEqual([]);
});

it.each([
  ['without reported outcomes', { reported: false }],
  ['that saves nothing', { usd: 1 }],
  ['whose loss of success may pass the margin', { failing: 4 }],
  ['on the word of one untrusted actor', { actor: () => ({ id: 'stranger', trusted: false }) }],
])('does not promote a lever %s', (_, world) => {
  const { repository, judge } = started('effort', 'low');
  expect(judge(repository().close(split(1_000, world)))).toBeUndefined();
});

it('promotes on the word of many untrusted actors', () => {
  const { repository, judge } = started('effort', 'low');
  const actor = (index: number) => ({ id: `person-${index % 20}`, trusted: false });
  expect(judge(repository().close(split(1_000, { actor })))?.type).toBe('trial-promoted');
});

it('rolls back a lever that costs more, even without outcomes', () => {
  const { repository, judge } = started('concise', 'Be brief.');
  expect(judge(repository().close(split(400, { usd: 1.5, reported: false })))?.type).toBe('trial-rolled-back');
});

it('withdraws a lever from the one repository where it does harm', () => {
  const { repository } = started('effort', 'low');
  const harmed = repository().close(split(400, { failing: 40 }));
  expect(harmed.decide()).toMatchObject([
    { type: 'variant-ruled', outcome: 'harmed', evidence: { withOutcome: { treated: 200 } } },
  ]);
  expect(harmed.serve().trials).toEqual([]);
  expect(repository('other').serve().trials).toHaveLength(1);
});

it('learns the level of source views per repository: a gentler one must prove itself there', () => {
  const repository = started('source-views', 'docs')
    .repository()
    .close(split(400, { failing: 40 }));
  repository.decide();
  expect(repository.serve().trials).toEqual([
    { id: 't.comments', lever: 'source-views', value: 'comments', share: 0.5 },
  ]);

  expect(repository.close(split(400, { id: 't.comments' })).decide()).toMatchObject([{ outcome: 'proved' }]);
  expect(repository.serve().trials).toMatchObject([{ value: 'comments', share: 0.95 }]);
  expect(repository.decide()).toEqual([]);
});

it('ignores a second trial of a lever, and a promotion that comes after a stop', () => {
  const { trials, record, repository } = started('effort', 'low');
  const promotion = decideForTrial(
    trials[0]!,
    [['a', repository().close(split(400)).section]],
    repository().settings.ledger,
  );
  expect(promotion?.type).toBe('trial-promoted');
  record({ type: 'trial-started', trial: { id: 'u', lever: 'effort', value: 'medium', repos: '*' } });
  record({ type: 'trial-stopped', id: 't' });
  record(promotion);
  expect(trials).toMatchObject([{ id: 't', status: 'stopped' }]);
});

it('puts any lever on trial, and keeps one that did harm off until its trial is stopped', () => {
  const { repository, judge, record } = started('tools', 'learned');
  expect(repository().serve()).toMatchObject({ levers: { tools: 'on' }, trials: [{ lever: 'tools', share: 0.5 }] });
  judge(repository().close(split(400, { failing: 40 })));
  expect(repository().serve()).toMatchObject({ levers: { tools: 'off' }, trials: [] });
  record({ type: 'trial-stopped', id: 't' });
  expect(repository().serve()).toMatchObject({ levers: { tools: 'on' }, trials: [] });
});

it('serves a value under trial only to adapters that draw for it', () => {
  expect(started('cache', '1h').repository().serve()).toMatchObject({ values: { cache: '1h' }, cacheLifetime: null });
});
