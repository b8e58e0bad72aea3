import type { Actor } from '@economizer/contracts/digest';
import type { Trial, TrialEvent } from '@economizer/contracts/ledger';
import { Repository } from '../../../test/ledger/repository';
import { costing, fleet, inArm, inTrial, june, request, task } from '../../../test/ledger/tasks';
import { decideForTrial } from '@economizer/experiments/decisions';
import { pooledReport } from '@economizer/experiments/reports/trials';
import { dayMs } from '@economizer/format/day';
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
  const report = ({ repo, section, settings, now }: Repository) =>
    pooledReport(trials[0]!, [[repo, section]], settings.ledger, now);
  return { trials, record, repository, judge, report };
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

const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const drawn = (lever: string, value: string, on: boolean, more = {}) =>
  inArm(true, { trials: [{ id: 't', lever, value, arm: on ? 'on' : 'off', probability: 0.5 }], ...more });

it('earns nothing by giving up early: cost counts per successful conversation', () => {
  const { repository, judge } = started('effort', 'low');
  const people = repository().close(
    times(400, (index) => ({
      ...task([costing(index % 2 ? 0.8 : 1)], { ...inTrial('t', index % 2 > 0), mode: 'interactive' }),
      commits: index % 4 === 1 ? [] : ['a'.repeat(40)],
    })),
  );
  expect(judge(people)).toBeUndefined();
  people.now += 8 * dayMs;
  people.decide();
  expect(judge(people)).toMatchObject({
    type: 'trial-rolled-back',
    evidence: { saving: { estimate: expect.closeTo(0.2, 6) }, savingPerSolved: { estimate: expect.closeTo(-0.6, 6) } },
  });
});

describe('a trigger', () => {
  /** A request of this context size that costs $1. */
  const sized = (tokens: number) => request({ cacheRead: tokens, output: 40_000 - tokens / 50 });

  it('compares cost from the size on, in any order of tasks, and scales the saving to the whole bill', () => {
    const { repository, report } = started('compaction', '200k');
    const tasks = times(160, (index) => {
      const on = index % 2 > 0;
      const prompts =
        index < 80 ? [[sized(50_000)], [sized(90_000), sized(190_000)], [costing(on ? 1 : 3)]] : [[costing(2)]];
      const header = { ...drawn('compaction', '200k', on), conversation: `c${index}` };
      return prompts.map((events, prompt) => task(events, { ...header, prompt })).reverse();
    });
    // Without the lever: 80 conversations of $2 and $4 from the trigger on, and 80 of $2.
    expect(report(repository().close(tasks.flat())).evidence).toMatchObject({
      conversations: { treated: 40, control: 40 },
      untouched: 80,
      saving: { estimate: expect.closeTo(0.5, 6) },
      savingOfBill: { estimate: expect.closeTo(160 / 640, 6) },
    });
  });

  it('is met in both arms where one step passes the size, and where a subagent starts', () => {
    const compared = (lever: string, value: string, off: object[], on: object[]) => {
      const { repository, report } = started(lever, value);
      const tasks = [task(off, drawn(lever, value, false)), task(on, drawn(lever, value, true))];
      return report(repository().close(tasks)).evidence.conversations;
    };
    const compacting = (trigger: string) => [
      sized(99_000),
      { type: 'compaction', trigger, tokensBefore: 230_000 },
      sized(40_000),
    ];
    expect(compared('compaction', '200k', [sized(99_000), sized(230_000)], compacting('auto'))).toEqual({
      treated: 1,
      control: 1,
    });
    expect(compared('compaction', '200k', [sized(99_000)], compacting('manual'))).toEqual({ treated: 0, control: 0 });
    const thread = (subagent: string) => [costing(1), { ...costing(1), subagent }];
    expect(compared('subagent-model', 'all', thread('agent-1'), thread('keep-alive'))).toEqual({
      treated: 0,
      control: 1,
    });
  });
});

it('is not promoted where the weight limit hides conversations that ran away', () => {
  const { repository, judge, report } = started('effort', 'low');
  const runaway = task(
    times(400, () => costing(2)),
    { ...inTrial('t', true), success: true },
  );
  const hiding = repository().close([...split(2_000, { usd: 0.5 }), runaway]);
  expect(judge(hiding)).toBeUndefined();
  expect(report(hiding).assessment).toMatch(/^The saving is gone/);
});

it('rolls back a lever that people keep overriding, on trial or not', () => {
  const overriding = (every: number, header: (overridden: string[]) => object) =>
    times(200, (index) => task([costing(1)], header(index % every === 0 ? ['cache'] : [])));
  const { repository, judge } = started('cache', '1h');
  const onTrial = (every: number) =>
    repository().close(overriding(every, (overridden) => drawn('cache', '1h', true, { overridden })));
  expect(judge(onTrial(5))).toBeUndefined();
  expect(judge(onTrial(2))).toMatchObject({
    type: 'trial-rolled-back',
    reason: expect.stringMatching(/^People overrode it in 50.0%/),
  });

  const applied = { values: { cache: { set: '1h' } } };
  const served = (every: number) =>
    new Repository().close(overriding(every, (overridden) => inArm(true, { applied, overridden }))).serve();
  expect(served(5).levers.cache).toBe('on');
  expect(served(2)).toMatchObject({ levers: { cache: 'off' }, notice: expect.stringMatching(/^Withdrew cache here/) });
});

it('starts again when another model takes over, and not for a mix of models', () => {
  const { repository, judge, trials } = started('effort', 'low');
  const opening = (count: number, modelOf: (index: number) => string) =>
    times(count, (index) => task([request({ input: 9_000 }, { model: modelOf(index) })], inTrial('t', index % 2 > 0)));
  const shop = repository().close(opening(30, () => 'claude-opus-4-6'));
  expect(judge(shop.close(opening(30, (index) => `claude-opus-4-${index % 3 ? 8 : 6}`)))).toBeUndefined();
  expect(judge(shop.close(opening(20, () => 'claude-opus-4-8')))?.type).toBe('trial-restarted');
  expect(trials).toMatchObject([
    { status: 'stopped' },
    { status: 'running', restart: expect.stringContaining('claude-opus-4-8') },
  ]);
  expect(shop.serve().trials).toEqual([{ id: trials[1]!.id, lever: 'effort', value: 'low', share: 0.5 }]);
});

it('tells the days until its decision, which then comes on time', () => {
  const { repository, judge, report } = started('effort', 'low');
  const shop = repository();
  const runDay = (day: number) => {
    shop.now = june + (day + 1) * dayMs;
    shop.close(split(20).map((each, index) => ({ ...each, startedAt: june + (day + index / 20) * dayMs })));
  };
  for (let day = 0; day < 4; day++) runDay(day);
  const { daysToDecision } = report(shop);
  let day = 4;
  while (!judge(shop)) runDay(day++);
  expect(day).toBeGreaterThan(8);
  expect(Math.abs(day - 4 - daysToDecision!)).toBeLessThanOrEqual(1);
});
