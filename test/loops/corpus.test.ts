import { corpusSets, describeWithCorpus, hasCorpus, source } from '../harness/corpus';
import { corpusRuns, isPrompt, isResolved, judgedRules, type Run, rules, syntheticRuns, withLoops } from './comparison';
import { learning } from './guards';

const runs = hasCorpus ? corpusRuns() : syntheticRuns();
const share = (of: Run[], test: (run: Run) => boolean) => of.filter(test).length / of.length;

describe(`the loop guard on ${source}, with scripted loops`, () => {
  const looped = withLoops(runs);

  it('redirects 90% of the scripted loops within 15 calls, with no model', () => {
    expect(new Set(looped.map(({ loop }) => loop.name)).size).toBeGreaterThanOrEqual(20);
    expect(share(looped, (run) => isPrompt(run, rules['Guard, no model'](run)))).toBeGreaterThanOrEqual(0.9);
  });

  it('redirects them as soon, and then stops them, when the judge agrees', () => {
    const handled = (run: Run) => {
      const acts = judgedRules['Guard, scripted judge'](run);
      return isPrompt(run, acts) && acts.stop > acts.first;
    };
    expect(share(looped, handled)).toBeGreaterThanOrEqual(0.9);
  });
});

describeWithCorpus('the loop guard on the corpus', () => {
  describe.each(['Guard, no model', 'Guard, `paper`, no model'] as const)('%s', (name) => {
    it.each(corpusSets)('stops no resolved run of %s, and redirects 3%% at most', (set) => {
      const resolved = runs.filter((run) => run.set === set && isResolved(run));
      expect(resolved.length).toBeGreaterThan(20);
      expect(share(resolved, (run) => rules[name](run).stop !== undefined)).toBe(0);
      expect(share(resolved, (run) => rules[name](run).first !== undefined)).toBeLessThanOrEqual(0.03);
    });
  });

  it("gives sympy the budget that the paper's formula gives", () => {
    const sympy = runs.filter((run) => run.set === 'mini-swe-agent' && run.repo === 'github.com/sympy/sympy');
    const { turnBudget } = learning()
      .learn(...sympy.map(({ digest }) => digest))
      .serve({ agent: 'mini-swe-agent' });
    // 1.25 × statistics.quantiles(api_calls, n=10, method='inclusive')[8] in Python, over the resolved trajectories.
    expect(turnBudget).toBeCloseTo(100.0, 9);
  });
});
