import { type Group, groupings } from '@economizer/contracts/api/savings';
import { groupsOf, Repository } from '../../../test/ledger/repository';
import {
  conversationsWith,
  corrected,
  costing,
  fleet,
  inArm,
  june,
  minute,
  model,
  Provider,
  request,
  task,
} from '../../../test/ledger/tasks';
import { ledger } from './learner';
import { costOfAll } from '@economizer/pricing/prices';
import { caveatsOf } from './reports/totals';
import { noUsage } from '@economizer/pricing/usage';

const call = (kind: string, outputChars: number, more = {}) => ({
  type: 'call',
  tool: kind,
  kind,
  status: 'ok',
  outputChars,
  ...more,
});
const near = (usd: number) => expect.closeTo(usd, 6);

describe('the books', () => {
  it('keeps subscription use apart from cash, and an unknown model out of both', () => {
    const unknown = request({ input: 900, output: 100 }, { model: 'in-house-7b' });
    const repository = new Repository().close([
      task([costing(1)]),
      task([costing(2)], { billing: 'subscription' }),
      task([unknown]),
    ]);

    expect(repository.summary).toMatchObject({
      tasks: 3,
      costUsd: 3,
      meteredUsd: 1,
      subscriptionUsd: 2,
      unpricedRequests: 1,
    });
    expect(caveatsOf(repository.lines).unpriced).toEqual([{ model: 'in-house-7b', tokens: 1_000 }]);
    expect(groupsOf(repository.lines, 'model').map(({ key, costUsd }) => [key, costUsd])).toEqual([
      [model, 3],
      ['in-house-7b', null],
    ]);
  });

  it('prices past tasks once their price is given', () => {
    const repository = new Repository().close([task([request({ input: 1e6 }, { model: 'in-house-7b' })])]);
    repository.settings.ledger.prices = [
      { model: 'in-house-7b', from: '2026-01-01', perMillion: { input: 2, output: 8 } },
    ];
    expect(repository.summary).toMatchObject({ costUsd: 2, unpricedRequests: 0 });
  });

  it('prices use under a subscription by the price given for a model that the list lacks, and no other', () => {
    const prices = [{ model: '*', from: '1970-01-01', perMillion: { input: 2, output: 8 } }];
    const seat = (name: string) =>
      task([request({ input: 100_000 }, { model: name })], { billing: 'subscription', ...inArm(true) });
    const { summary, measured } = new Repository({ prices }).close([seat('in-house-7b'), seat(model)]);
    expect(summary).toMatchObject({ subscriptionUsd: near(0.2 + 0.5), meteredUsd: 0, unpricedRequests: 0 });
    expect(measured.conversations.treated).toBe(2);
  });

  it.each(groupings.filter((by) => by !== 'pull-request'))('gives totals by %s that add up to the whole', (by) => {
    const long = request({ input: 300_000, output: 1_000 }, { model: 'gpt-5.5' });
    const both = request({ cacheWrite: 80_000, cacheWrite1h: 50_000 });
    const usage = { ...noUsage(), input: 100_000 };
    const shop = new Repository()
      .close([task([both, long]), task([costing(2)], { billing: 'subscription', startedAt: undefined })])
      .add({ type: 'model-answered', request: 'r', purpose: 'judge-loop', task: 'ab', model, usage });
    const other = task(
      [long],
      { agent: 'codex', workload: 'lint', startedAt: june + 30 * 1_440 * minute },
      { ...fleet, team: 'web' },
    );
    const groups = groupsOf([...shop.lines, ...new Repository({}, undefined, 'blog').close([other]).lines], by);
    const sum = (figure: (group: Group) => number) => groups.reduce((total, group) => total + figure(group), 0);

    expect(groups.length).toBeGreaterThan(1);
    expect(sum(({ tasks }) => tasks)).toBe(3);
    expect(sum(({ meteredUsd }) => meteredUsd)).toEqual(near(0.5 + 0.5 + 2 * (3 + 0.045)));
    expect(sum(({ costUsd }) => costUsd!)).toEqual(near(9.09));
    expect(sum(({ computed }) => computed.netUsd)).toEqual(near(-0.5));
  });

  it('totals by team and day, whatever the names, with tasks of unknown time last', () => {
    const { lines } = new Repository().close([
      task([costing(1)], { startedAt: undefined }, { ...fleet, team: '__proto__' }),
      task([costing(2)], { startedAt: june + 30 * 1_440 * minute, agent: '__proto__', conversation: 'constructor' }),
      task([costing(4)]),
    ]);
    const costs = (by: 'team' | 'day') => groupsOf(lines, by).map(({ key, costUsd }) => [key, costUsd]);

    expect(costs('team')).toEqual([
      ['platform', 6],
      ['__proto__', 1],
    ]);
    expect(costs('day')).toEqual([
      ['2026-06-10', 4],
      ['2026-07-10', 2],
      [null, 1],
    ]);
    expect(groupsOf(lines, 'team', { to: '2026-06-10', team: 'Platform' })).toMatchObject([{ costUsd: 4 }]);
  });

  it('tells where the money goes', () => {
    const events = [
      request({ cacheWrite: 10_000, output: 1_000 }),
      call('read', 12_000),
      call('search', 4_000),
      request({ cacheRead: 10_000, cacheWrite: 5_000, output: 1_000 }),
      call('other', 0, { status: 'refused' }),
      request({ cacheWrite: 16_000, output: 1_000 }),
    ];
    const { spending, potential } = new Repository().close([task(events, { success: false })]).summary;

    expect(spending).toEqual({
      prefixUsd: near(0.0625 + 2 * 0.005),
      readsUsd: near(0.003 * (6.25 + 0.5)),
      toolOutputUsd: near(0.001 * (6.25 + 0.5)),
      messagesUsd: near(0.001 * (6.25 + 0.5 + 6.25)),
      modelOutputUsd: near(0.075),
      cacheMissesUsd: near(0.015 * (6.25 - 0.5)),
      failedTasksUsd: near(0.27375),
      ownCallsUsd: 0,
    });
    expect(potential.failedTurnsUsd).toEqual(near(0.005 + 0.03125 + 0.025));
  });

  it.each([0, 400])('equals the books of the final data after corrections, %i conversations later', (later) => {
    const others = Array.from({ length: later }, () => task([costing(1)]));
    const first = task([request({ cacheWrite: 9_000 })], inArm(true));
    const fuller = corrected(first, {
      turns: task([request({ cacheWrite: 9_000 }), request({ cacheRead: 9_000, output: 50 })]).turns,
    });
    const failed = corrected(fuller.digest, { outcome: { success: false, source: 'reported' } });
    const live = new Repository().close([first, ...others]).add(fuller, failed);
    const final = new Repository().close([failed.digest, ...others]);

    expect(live.summary).toEqual(final.summary);
    expect(live.measured).toEqual(final.measured);
    expect(live.measured.withOutcome.treated).toBe(1);
    expect(live.section.control.treated.sums.usd).toEqual(near(final.section.control.treated.sums.usd));
  });

  it('keeps a state that does not grow with history', () => {
    const repository = new Repository();
    const sizeAfter = (tasks: number) => {
      repository.close(Array.from({ length: tasks }, (_, index) => task([costing(1)], inArm(index % 10 > 0))));
      return JSON.stringify(repository.memory.state(ledger)).length;
    };
    const early = sizeAfter(400);
    expect(sizeAfter(2_800)).toBeLessThan(early * 1.05);
  });
});

describe('the computed saving', () => {
  const catalog = {
    type: 'catalog',
    tools: [
      { name: 'Deploy', tokens: 7_000 },
      { name: 'Ship', tokens: 500 },
    ],
  };
  const billOf = (tasks: { turns: any[] }[]) => costOfAll(tasks.flatMap(({ turns }) => turns))!;

  it.each([
    ['5m', '1h', 1],
    ['5m', '1h', 90],
    ['1h', '5m', 1],
    ['1h', '5m', 20],
    ['5m', '5m', 20],
  ] as const)(
    'equals the difference of the bills with %s for %s, after pauses of %i minutes',
    (set, otherwise, pause) => {
      const applied = { maskedTools: ['Deploy'], injectedTokens: 400, cacheLifetime: { set, otherwise } };
      const without = conversationsWith(pause * minute, new Provider(otherwise, 11_000), 5);
      const treated = conversationsWith(pause * minute, new Provider(set, 4_000), 5, inArm(true, { applied }), 400);
      const repository = new Repository().close([task([catalog], { mode: 'interactive' }), ...treated]);

      expect(repository.summary.computed.netUsd).toEqual(near(billOf(without) - billOf(treated)));
      expect(repository.memory.state(ledger).curve.now.savedUsd).toEqual(near(billOf(without) - billOf(treated)));
    },
  );

  it.each([2, 20])('is net of the cold starts that a mask causes, with %i minutes between tasks', (gap) => {
    const stream = (masks: string[][]) => {
      const [whole, masked] = [new Provider('5m', 11_000), new Provider('5m', 4_000)];
      return masks.map((maskedTools, index) => {
        const at = june + index * gap * minute;
        const provider = maskedTools.length > 0 ? masked : whole;
        const events = [500, 2_500].map((history) => provider.bill(`${index}`, at, history));
        return task(index === 0 ? [catalog, ...events] : events, inArm(true, { applied: { maskedTools } }));
      });
    };
    const masks = [0, 0, 1, 1, 1, 0, 0, 0, 1].map((isMasked) => (isMasked ? ['Deploy'] : []));
    const [without, treated] = [stream(masks.map(() => [])), stream(masks)];
    expect(new Repository().close(treated).summary.computed.netUsd).toEqual(near(billOf(without) - billOf(treated)));
  });

  it('credits no lifetime that the bill shows was not applied', () => {
    const applied = { cacheLifetime: { set: '5m', otherwise: '1h' } };
    const tasks = conversationsWith(minute, new Provider('1h', 4_000), 1, inArm(true, { applied }));
    expect(new Repository().close(tasks).summary.computed.netUsd).toBe(0);
  });

  it("is net of our own model calls, whose tokens are not the agents'", () => {
    const first = task([costing(1)]);
    const usage = { ...noUsage(), input: 100_000 };
    const { summary } = new Repository()
      .close([first])
      .add({ type: 'model-answered', request: 'r', purpose: 'judge-loop', task: first.id, model, usage });
    expect(summary).toMatchObject({ costUsd: 1, tokens: { input: 0 }, computed: { ownCallsUsd: 0.5, netUsd: -0.5 } });
  });

  it('counts the tools that a task never called as still to save', () => {
    const events = [
      catalog,
      request({ cacheWrite: 9_000 }),
      call('other', 0, { tool: 'Ship' }),
      request({ cacheRead: 9_000 }),
    ];
    expect(new Repository().close([task(events)]).summary.potential.unusedToolsUsd).toEqual(near(0.007 * (6.25 + 0.5)));
  });
});
