import { economizerJson } from '../harness/cli';
import { corpusSet, type corpusSets, describeWithCorpus } from '../harness/corpus';

function replay(set: (typeof corpusSets)[number], ...options: string[]) {
  const { folder, labels } = corpusSet(set);
  return economizerJson(['replay', folder, '--labels', labels, ...options]);
}

describeWithCorpus('economizer replay on recorded runs', () => {
  const results: Record<string, any> = {};

  it.each([
    ['mini-swe-agent', 338, 13_389, [35_024_731, 178_233_927, 0, 3_724_084]],
    ['codex', 338, 4_718, [25_125_231, 174_352_128, 0, 2_775_223]],
    ['claude-code', 33, 1_074, [2_393, 67_182_200, 3_522_721, 2_201_760]],
    ['claude-code-atif', 185, 5_150, [657_418, 139_162_093, 5_368_756, 2_287_530]],
  ] as const)(
    'gives the reference totals of %s, and spares its resolved runs',
    async (set, tasks, requests, tokens) => {
      const result = await resultOf(set);
      const [input, cacheRead, cacheWrite, output] = tokens;
      expect(result).toMatchObject({
        tasks,
        requests,
        tokens: { input, cacheRead, cacheWrite, output },
        resolvedRunsStopped: 0,
      });
      expect(result.resolvedRunsRedirected / result.resolvedRuns).toBeLessThanOrEqual(0.03);
      expect(result.repos.reduce((sum: number, repo: any) => sum + repo.costUsd, 0)).toBeCloseTo(result.costUsd, 6);
    },
  );

  const resultOf = async (set: (typeof corpusSets)[number]) => (results[set] ??= await replay(set));

  it.each([
    ['mini-swe-agent', 150.06],
    ['codex', 296.06],
    ['claude-code', 123.35],
  ] as const)('prices %s within 1%% of its reference', async (set, usd) => {
    expect(Math.abs((await resultOf(set)).costUsd / usd - 1)).toBeLessThan(0.01);
  });

  it('claims no cache saving for claude-code, whose hour the adapter would leave, and gives it as advice', async () => {
    const { savedUsd, plan, costUsd, repos } = await resultOf('claude-code');
    expect(savedUsd.cache).toBe(0);
    expect(plan.advice).toMatchObject([{ text: expect.stringContaining('cache') }]);
    expect(plan.advice[0].usd / costUsd).toBeGreaterThanOrEqual(0.045);
    expect(plan.advice[0].usd / costUsd).toBeLessThan(0.0675);
    expect(repos[0].policies).toMatchObject([{ cacheLifetime: '5m' }]);
    expect(savedUsd.tools).toBeNull();
  });

  it("serves sympy's test command by its 10th task", async () => {
    const { repos, savedUsd } = await resultOf('mini-swe-agent');
    const { skills } = repos.find(({ repo }: any) => repo === 'github.com/sympy/sympy');
    const skill = skills.find(({ text, status }: any) => status === 'active' && text.includes('bin/test'));
    expect(skill.servedFromTask).toBeLessThanOrEqual(10);
    expect(savedUsd).toMatchObject({ tools: 0, cache: 0 });
  });

  it('leaves the cache alone under the paper preset, and prunes an assumed catalog', async () => {
    const { savedUsd, tasksWithoutCatalog } = await replay('claude-code', '--preset', 'paper', '--catalog', 'defaults');
    expect([savedUsd.cache, tasksWithoutCatalog]).toEqual([0, 0]);
    expect(savedUsd.tools).toBeGreaterThan(0);
  });
});
