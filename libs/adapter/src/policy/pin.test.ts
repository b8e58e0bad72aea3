import type { Policy } from '@economizer/contracts/policy';
import { isPolicy } from './check';
import { briefingOf, override } from './notes';
import { drawPin, namedIn } from './pin';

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
const latitude = { agent: 'claude-code', levers: ['cache', 'effort', 'concise'], keeps: () => false };
const draws =
  (...values: number[]) =>
  () =>
    values.shift() ?? 0.5;

describe('the draw', () => {
  it("gives a control the agent's defaults, and a guard that only observes", () => {
    expect(drawPin(policy, latitude, draws(0.09))).toMatchObject({
      plan: { skills: [], maskedTools: [], trials: [], guard: { acts: false } },
      assignment: { arm: 'control', probability: 0.1, trials: [] },
    });
  });

  it('records each arm with the probability of the arm that was drawn', () => {
    const { plan, assignment } = drawPin(policy, latitude, draws(0.1, 0.49, 0.95));
    expect(plan).toMatchObject({
      cacheLifetime: '1h',
      trials: [{ lever: 'effort', value: 'low' }],
      guard: { acts: true },
    });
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
    const { plan, assignment } = drawPin(policy, { ...latitude, levers: ['concise'] });
    expect(plan.cacheLifetime).toBeUndefined();
    expect(assignment!.trials.map(({ lever }) => lever)).not.toContain('effort');
  });

  it('does not act on a guard that is only observed', () => {
    const observed = { ...policy, guard: null, observed: { guard: rules } };
    expect(drawPin(observed, latitude, draws()).plan.guard).toEqual({ rules, acts: false });
  });

  it.each([
    ['Use the Agent tool.', ['Workflow', 'Skill']],
    ['--allowedTools=Bash(git:*),Agent', ['Workflow', 'Skill']],
    ['Fix the UserAgent header for each agent', ['Workflow', 'Skill', 'Agent']],
    ['Start a Workflow', ['Agent']],
  ])('given "%s" masks %j', (text, masked) => {
    expect(drawPin(policy, { ...latitude, keeps: namedIn(text) }, draws()).plan.maskedTools).toEqual(masked);
  });

  it('masks no name that an agent could read as a pattern or a flag', () => {
    const odd = { ...policy, maskedTools: ['*', 'Bash(rm *)', 'A,B', '--bare', 'mcp__db__query'] };
    expect(drawPin(odd, latitude, draws()).plan.maskedTools).toEqual(['mcp__db__query']);
  });
});

describe('a pin', () => {
  const told = () => ({ ...drawPin(policy, latitude, draws(0.5, 0, 0)), told: true });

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
    expect(heard.plan).toEqual({ skills: [], maskedTools: [], trials: [] });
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
