import { presetSettings } from '@economizer/policy/settings';
import { replayAll } from '@economizer/replay/replay';
import { digestOf } from '@economizer/traces/digest/digest';
import { Repository } from '../../../../test/ledger/repository';
import { fleet, growingTo, inArm, june, minute, part, Provider, request } from '../../../../test/ledger/tasks';
import { planOf } from './plan';

const day = 1_440 * minute;
const ledgerOf = (parts: any[]) => new Repository().close(parts.map((each) => digestOf(each, fleet)));
const live = (parts: any[], scope = {}) =>
  planOf(ledgerOf(parts).lines, { repos: '*', today: '2027-01-01', isDecided: () => false, ...scope });
const replayed = (tasks: any[]) =>
  replayAll([{ repo: 'shop', tasks }], { settings: presetSettings('default'), catalogs: new Map() }, () => 0);
const near = (usd: number) => expect.closeTo(usd, 3);

describe('the plan', () => {
  it('is the same in a replay and from the books', () => {
    const parts = [growingTo(600_000), growingTo(300_000, { startedAt: june + day })];
    const rounded = (plan: object) =>
      JSON.parse(JSON.stringify(plan, (_, value) => (typeof value === 'number' ? value.toFixed(5) : value)));
    const { plan, lean } = replayed(parts);
    expect(rounded(live(parts))).toEqual(rounded(plan));
    expect(plan.steps).toMatchObject([{ lever: 'compaction', basis: 'estimated', usd: near(lean.usd) }]);
    expect(plan.lean!.pessimisticUsd).toBeLessThan(plan.lean!.usd);
  });

  it("says what is left against today's defaults, only where the history passed them", () => {
    expect(live([growingTo(350_000)]).againstDefaults).toBeNull();
    const { lean, againstDefaults: left, costUsd } = live([growingTo(600_000)]);
    expect(left!.savedByDefaultsUsd).toBeGreaterThan(1);
    expect(left).toMatchObject({
      usd: near(lean!.usd - left!.savedByDefaultsUsd),
      share: near(left!.usd / (costUsd! - left!.savedByDefaultsUsd)),
    });
  });

  it('takes the month from the 30 days up to the newest task, and not from a wrong clock', () => {
    const { lean, lastMonth } = live(
      [0, 1, 30, 9_999].map((days) => growingTo(350_000, { startedAt: june + days * day })),
    );
    expect(lastMonth).toMatchObject({ from: '2026-06-11', to: '2026-07-10' });
    expect(lean!.monthlyUsd).toEqual(near(lean!.usd / 2));
  });

  it('leaves out what is decided, and offers a trial with the spend at stake and no saving', () => {
    const plan = live([growingTo(600_000)], { repos: 'acme/*', isDecided: (lever: string) => lever !== 'effort' });
    expect(plan).toMatchObject({ steps: [], lean: null, againstDefaults: null });
    expect(plan.trials).toMatchObject([
      { stakeUsd: near(plan.costUsd!), command: "economizer trial start effort --repo 'acme/*'" },
    ]);
  });

  it("gives a user's own cache lifetime as advice, and only where changing it saves", () => {
    const hourly = (pauseMs: number) => {
      const provider = new Provider('1h', 50_000);
      return part([0, 1, 2].map((index) => provider.bill('c', june + index * pauseMs, index * 1_000)));
    };
    const quick = Array.from({ length: 4 }, () => hourly(10_000));
    for (const plan of [live(quick), replayed(quick).plan])
      expect(plan).toMatchObject({ steps: [], advice: [{ text: expect.stringContaining('promptCacheTtl') }] });
    expect(live([...quick, ...Array.from({ length: 4 }, () => hourly(50 * minute))]).advice).toEqual([]);
  });

  it('shows what a priority tier cost, and what it may have cost where Codex asks for it by itself', () => {
    const codex = (model: string, tier?: string, mode = 'interactive') =>
      part([request({ input: 100_000 }, { model, tier })], { agent: 'codex', mode });
    const costOf = (task: object) => live([task]).costUsd!;
    const extra = (model: string) => costOf(codex(model, 'priority')) - costOf(codex(model));
    const parts = [
      codex('gpt-5.5', 'priority'),
      codex('gpt-5.5'),
      codex('gpt-6-sol'),
      codex('gpt-6-sol', undefined, 'headless'),
    ];
    for (const { tiers } of [live(parts), replayed(parts).plan]) {
      expect(tiers.sort((a, b) => a.basis.localeCompare(b.basis))).toMatchObject([
        { basis: 'computed', usd: near(extra('gpt-5.5')), remedy: expect.stringContaining('service_tier') },
        { basis: 'upper bound', usd: near(extra('gpt-6-sol')) },
      ]);
    }
  });
});

describe('cache misses', () => {
  /** 100,000 tokens are written twice: $6.25 a million, in place of $0.50. */
  const premium = 0.575;
  const missing = (second: object, header = {}) =>
    part(
      [
        request({ cacheWrite: 100_000 }, { at: june }),
        request({ cacheWrite: 100_000 }, { at: june + minute, ...second }),
      ],
      header,
    );

  it.each([
    ['pause', { at: june + 6 * minute }],
    ['tools', { at: june + 6 * minute, missCause: 'tools_changed' }],
    ['systemPrompt', { missCause: 'system_changed' }],
    ['model', { model: 'claude-opus-4-7' }],
    ['unknown', {}],
  ])('are put down to %s', (cause, second) => {
    for (const { misses } of [ledgerOf([missing(second)]).summary, replayed([missing(second)])])
      expect(misses).toMatchObject([{ cause, usd: near(premium) }]);
  });

  it('sees a pause between two prompts', () => {
    const prompts = [0, 1].map((prompt) =>
      part([request({ cacheWrite: 100_000 }, { at: june + prompt * day })], { conversation: 'c', prompt }),
    );
    expect(ledgerOf(prompts).summary.misses).toMatchObject([{ cause: 'pause', usd: near(premium) }]);
  });

  it('stand beside those of the control group, with our own apart', () => {
    const compacted = missing({}, inArm(true, { applied: { values: { compaction: { set: '200k' } } } }));
    compacted.events.splice(1, 0, { type: 'compaction', trigger: 'auto', at: june + 1 });
    const { misses, spending } = ledgerOf([missing({}, inArm(true)), missing({}, inArm(false)), compacted]).summary;
    expect(misses).toMatchObject([
      { cause: 'unknown', treatedShare: near(premium / 2.5), controlShare: near(premium / 1.25) },
      { cause: 'ourCompaction', isOurs: true, usd: near(premium) },
      { cause: 'ourMask', isOurs: true, usd: 0 },
    ]);
    expect(spending.cacheMissesUsd).toEqual(near(3 * premium));
  });

  it('include the shared prefix that a new mask of ours left cold', () => {
    const catalog = { type: 'catalog', tools: [{ name: 'Workflow', tokens: 1_000 }] };
    const masked = inArm(true, { applied: { maskedTools: ['Workflow'] } });
    const { misses } = ledgerOf([
      part([catalog, request({ cacheRead: 101_000 }, { at: june })], inArm(true)),
      part([request({ cacheWrite: 100_000 }, { at: june + minute })], masked),
    ]).summary;
    expect(misses.find(({ cause }) => cause === 'ourMask')!.usd).toEqual(near(premium));
  });
});
