import { policySchema } from '@economizer/contracts/policy';
import { digestOf } from '@economizer/traces/digest/digest';
import { taskPart } from '../../../test/harness/batches';
import { composePolicy } from './compose';
import { learners } from './learners';
import { InMemory } from './memory';
import { applyOverrides, overridesFor, presetSettings, settingOf, settingSchemas } from './settings';

const repo = 'github.com/acme/shop';
const audience = { repo, agent: 'claude-code', mode: 'headless' as const };
const actor = { id: 'ci', trusted: true };
const set = (name: string, value: any, repos = '*', mode?: any) => ({ name, value, repos, mode });
const settingsWith = (...overrides: any[]) => applyOverrides(overridesFor(overrides, repo, 'headless'));

describe('settings', () => {
  it('lets the narrowest pattern win, in whatever order they were set', () => {
    const overrides = [
      set('tools.halfLife', 1, repo),
      set('tools.halfLife', 2, 'github.com/acme/*'),
      set('tools.halfLife', 3),
    ];
    expect(settingsWith(...overrides).tools.halfLife).toBe(1);
    expect(settingsWith(...overrides.slice(1), set('tools.halfLife', 4, 'github.com/other/*')).tools.halfLife).toBe(2);
  });

  it('holds a kill switch over narrower settings', () => {
    expect(settingsWith(set('levers.tools', 'off'), set('levers.tools', 'on', repo)).levers.tools).toBe('off');
    expect(settingsWith(set('levers.all', 'observe'), set('levers.all', 'on', repo)).levers.all).toBe('observe');
    expect(settingsWith(set('levers.tools', 'observe'), set('levers.tools', 'on', repo)).levers.tools).toBe('on');
  });

  it('applies a setting for one mode only there', () => {
    expect(settingOf(settingsWith(set('levers.loops', 'off', '*', 'interactive')), 'levers.loops')).toBe('on');
    expect(settingsWith(set('levers.loops', 'off', '*', 'headless')).levers.loops).toBe('off');
  });

  it('changes a preset without changing it for others', () => {
    expect(settingsWith(set('preset', 'paper', repo), set('tools.auditEvery', 7)).tools).toMatchObject({
      evidence: 'streak',
      auditEvery: 7,
    });
    expect(presetSettings('paper').tools.auditEvery).toBe(5);
  });

  it('describes every setting', () => {
    expect([...settingSchemas].filter(([, { description }]) => !description)).toEqual([]);
  });
});

describe('a policy', () => {
  const memory = new InMemory(learners, presetSettings('default'));
  for (let count = 0; count < 10; count++)
    memory.add({ type: 'task-closed', digest: digestOf(taskPart({ success: true }), actor) });
  const policyWith = (...overrides: any[]) => composePolicy(memory, { audience, settings: settingsWith(...overrides) });

  it('is valid for an unknown repository', () => {
    const policy = composePolicy({ section: () => undefined }, { audience, settings: presetSettings('default') });
    expect(policySchema.parse(policy)).toMatchObject({ skills: [], maskedTools: [], turnBudget: null });
  });

  it('records what an observing lever decided, and does not act on it', () => {
    expect(policyWith().turnBudget).toBe(2.5);
    expect(policyWith(set('levers.loops', 'observe'))).toMatchObject({
      turnBudget: null,
      guard: null,
      observed: { turnBudget: 2.5 },
    });
  });

  it('is empty under the kill switch, also when frozen', () => {
    const off = composePolicy(memory, {
      audience,
      settings: settingsWith(set('levers.all', 'off')),
      rollback: { ...audience, policy: policyWith(), restored: [] },
    });
    expect(off).toMatchObject({
      skills: [],
      maskedTools: [],
      turnBudget: null,
      guard: null,
      trials: [],
      controlShare: 0,
    });
    expect(off.observed).toEqual({});
  });

  it('has the same version exactly when it has the same content', () => {
    expect(policyWith(set('tools.halfLife', 51)).version).toBe(policyWith().version);
    expect(policyWith(set('levers.loops', 'off')).version).not.toBe(policyWith().version);
  });
});

describe('imported history', () => {
  it('is late only where it is older than the newest live task, whatever an adapter says the time is', () => {
    const spy: any = {
      name: 'ledger',
      initial: () => [],
      evolve: (state, { event }, { late }) => event.digest && state.push(late),
    };
    const memory = new InMemory([spy], presetSettings('default'));
    for (const [source, startedAt] of [
      ['import', 5],
      ['live', 9e12],
      ['import', 99],
      ['import', 101],
    ]) {
      memory.add({ type: 'task-closed', digest: digestOf(taskPart({ task: { source, startedAt } }), actor) }, 100);
    }
    expect(memory.state(spy)).toEqual([false, false, true, false]);
  });
});
