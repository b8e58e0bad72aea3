import type { Policy } from '@economizer/contracts/policy';
import { scratchFolder } from '../../../../test/harness/scratch';
import { isPolicy } from './check';
import { briefingOf, override } from './notes';
import { drawPin, namedIn } from './pin';
import { Pins } from './pins';

const levers = { skills: 'on', tools: 'on', loops: 'on', cache: 'on', trials: 'on' } as const;
const rules = { window: 24 } as any;
const policy: Policy = {
  v: 1,
  version: 'v1',
  skills: [
    { id: 'a', text: 'Use make.' },
    { id: 'b', text: 'There is no rg.' },
  ],
  maskedTools: ['Workflow', 'Skill', 'Agent'],
  relevanceJudge: false,
  turnBudget: null,
  guard: rules,
  values: { cache: '1h', effort: 'low', concise: 'Be brief.' },
  cacheLifetime: '1h',
  trials: [
    { id: 't1', lever: 'effort', value: 'low', share: 0.5 },
    { id: 't2', lever: 'concise', value: 'Be brief.', share: 0.95 },
  ],
  levers,
  observed: {},
  controlShare: 0.1,
  forgottenSkills: [],
};
const capabilities = { agent: 'claude-code', levers: { whySkipped: () => undefined }, keeps: () => false };
const draws =
  (...values: number[]) =>
  () =>
    values.shift() ?? 0.5;

describe('the draw', () => {
  it("gives a control the agent's defaults, and a guard that only observes", () => {
    expect(drawPin(policy, capabilities, draws(0.09))).toMatchObject({
      plan: { skills: [], maskedTools: [], values: {}, guard: { acts: false } },
      assignment: { arm: 'control', probability: 0.1, trials: [] },
    });
  });

  it('records each arm with the probability of the arm that was drawn', () => {
    const { plan, assignment } = drawPin(policy, capabilities, draws(0.1, 0.49, 0.95));
    expect(plan.values).toEqual({ cache: '1h', effort: 'low' });
    expect(plan.guard!.acts).toBe(true);
    expect(assignment).toMatchObject({
      arm: 'treatment',
      probability: 0.9,
      trials: [
        { id: 't1', arm: 'on', probability: 0.5 },
        { id: 't2', arm: 'off', probability: expect.closeTo(0.05) },
      ],
    });
  });

  it('leaves out a lever that the launch cannot apply', () => {
    const { plan, assignment } = drawPin(policy, {
      ...capabilities,
      levers: { whySkipped: (lever) => (lever === 'concise' ? undefined : 'unsupported') },
    });
    expect(plan.values.cache).toBeUndefined();
    expect(assignment!.skipped).toEqual({ cache: 'unsupported', effort: 'unsupported' });
    expect(assignment!.trials.map(({ lever }) => lever)).not.toContain('effort');
  });

  it('masks nothing in the off arm of a trial of masks', () => {
    const tried = { ...policy, values: {}, trials: [{ id: 't', lever: 'tools', value: 'learned', share: 0.5 }] };
    const masks = (draw: number) => drawPin(tried, capabilities, draws(0.5, draw)).plan.maskedTools;
    expect([masks(0.4), masks(0.6)]).toEqual([policy.maskedTools, []]);
  });

  it('does not act on a guard that is only observed', () => {
    const observed = { ...policy, guard: null, observed: { guard: rules } };
    expect(drawPin(observed, capabilities, draws()).plan.guard).toEqual({ rules, acts: false });
  });

  it.each([
    ['Use the Agent tool.', ['Workflow', 'Skill']],
    ['--allowedTools=Bash(git:*),Agent', ['Workflow', 'Skill']],
    ['Fix the UserAgent header for each agent', ['Workflow', 'Skill', 'Agent']],
    ['Start a Workflow', ['Agent']],
  ])('given "%s" masks %j', (text, masked) => {
    expect(drawPin(policy, { ...capabilities, keeps: namedIn(text) }, draws()).plan.maskedTools).toEqual(masked);
  });

  it('masks no name that an agent could read as a pattern or a flag', () => {
    const odd = { ...policy, maskedTools: ['*', 'Bash(rm *)', 'A,B', '--bare', 'mcp__db__query'] };
    expect(drawPin(odd, capabilities, draws()).plan.maskedTools).toEqual(['mcp__db__query']);
  });
});

describe('a pin', () => {
  const told = () => ({ ...drawPin(policy, capabilities, draws(0.5, 0, 0)), told: true });

  it('holds against any ordinary change of policy', () => {
    const pin = told();
    expect(override(pin, { ...policy, skills: [], maskedTools: [], levers: { ...levers, skills: 'observe' } })).toBe(
      false,
    );
    expect(pin).toEqual(told());
  });

  it('owes one note for a forgotten skill', () => {
    const pin = told();
    for (let times = 0; times < 2; times++) override(pin, { ...policy, forgottenSkills: ['b'] });
    expect(pin.owed).toEqual([expect.stringMatching(/withdrawn.*\n- There is no rg\.$/)]);
    expect(briefingOf(pin.plan)).toMatch(/:\n- Use make\.\n\nBe brief\.$/);
  });

  it('gives way to the kill switch, with notes only for what the model was told', () => {
    const off = {
      ...policy,
      levers: { skills: 'off', tools: 'off', loops: 'off', cache: 'off', trials: 'off' },
    } as const;
    const [heard, unheard] = [told(), { ...told(), told: false }];
    for (const pin of [heard, unheard]) override(pin, off);
    expect(heard.plan).toEqual({ skills: [], maskedTools: [], values: {} });
    expect([heard.owed.length, unheard.owed.length]).toEqual([2, 0]);
  });
});

it.each([
  null,
  [],
  { ...policy, v: 2 },
  { ...policy, skills: [{ id: 1 }] },
  { ...policy, controlShare: 2 },
  { ...policy, levers: null },
])('takes malformed answer %# for no policy', (answer) =>
  expect([isPolicy(answer), isPolicy(policy)]).toEqual([false, true]),
);

it('opens a pin that release 0.2.0 stored', () => {
  const pins = new Pins(scratchFolder(), 'claude-code');
  const plan = { skills: [], maskedTools: [], cacheLifetime: '1h', trials: [{ lever: 'source-views', value: 'docs' }] };
  const viewed = { level: 'docs', paths: ['/a.py'] };
  pins.save('id', { plan, told: true, owed: [], tasks: 2, viewed } as any);
  expect(pins.of('id')).toMatchObject({
    plan: { values: { cache: '1h', 'source-views': 'docs' } },
    memory: { 'source-views': viewed },
    tasks: 2,
  });
});
