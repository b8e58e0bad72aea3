import { ledger } from '@economizer/ledger/learner';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { composePolicy } from './compose';
import { applyOverrides, presetSettings } from './settings';
import { vetoesOnly } from './vetoes';

const audience = { repo: 'github.com/acme/shop', agent: 'pi', mode: 'headless' as const, environment: 'ci' };
const settings = presetSettings('default');

describe('while skills are learned again', () => {
  const fact = { id: 'python3', topic: 'python', text: 'Use `python3`.' };
  const learned = { served: [], waiting: [], forgotten: [] };
  const relearning = vetoesOnly(detectorEvaluator, learned);
  const policyOf = (section, context = {}, shared = [{ fact, environment: 'ci', holds: [] }]) => {
    const only = (value) => (learner) => (learner === detectorEvaluator ? value : undefined);
    return composePolicy({ section: only(section), prior: only(shared) }, { audience, settings, ...context });
  };
  const policy = policyOf(learned);

  it('no shared skill is served, since the repository may have contradicted or forgotten it', () => {
    expect(policy.skills).toEqual([{ id: fact.id, text: fact.text }]);
    expect(policyOf(relearning).skills).toEqual([]);
    expect(policyOf(relearning, { rollback: { ...audience, policy, restored: [] } }).skills).toEqual([]);
  });

  it('a rollback serves its skills only in the environment that it names', () => {
    const frozenIn = (environment?: string) =>
      policyOf(relearning, { rollback: { ...audience, environment, policy, restored: [] } }, []).skills;
    expect([frozenIn('ci'), frozenIn(undefined)]).toEqual([policy.skills, []]);
  });
});

describe('a value that did harm in a trial', () => {
  const lever = 'source-views';
  const policyOf = (modes: Record<string, string>, status = 'running') => {
    const old = { rulings: [{ variant: 't1', outcome: 'harmed' }] };
    const overrides = Object.entries({ [`levers.${lever}`]: 'on', [`${lever}.value`]: 'docs', ...modes });
    return composePolicy(
      { section: (learner) => (learner === ledger ? vetoesOnly(ledger, old) : undefined) },
      {
        audience,
        settings: applyOverrides(overrides.map(([name, value]) => ({ name, value, repos: '*' }))),
        trials: [{ id: 't1', lever, value: 'docs', repos: '*', status }],
      },
    );
  };

  it('is not served by a lever that is on, while the ledger is learned again or trials are off', () => {
    expect(policyOf({}).values[lever]).toBe('comments');
    expect(policyOf({ 'levers.trials': 'off' }).values[lever]).toBeUndefined();
    expect(policyOf({}, 'rolled-back').levers[lever]).toBe('off');
  });
});
