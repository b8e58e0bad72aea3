import { digestOf } from '@economizer/traces/digest/digest';
import { digestCalling, smallCatalog, taskCalling, toolLever } from '../../../test/harness/tool-use';
import { toolStats } from './learner';
import { protectionOf } from './protection';
import { reportScopes } from './report';

type Lever = ReturnType<typeof toolLever>;

const control = { masked: [] };
const both = ['Agent', 'Workflow'];

function rowOf({ memory, settings }: Lever, name: string) {
  return reportScopes(memory.state(toolStats), settings.tools)[0].tools.find((tool) => tool.name === name);
}

function masking() {
  const lever = toolLever('default');
  lever.run(5, ['Bash']);
  return lever;
}

describe('masks by use rate', () => {
  it('masks after 5 conversations that were offered a tool, and says why', () => {
    const lever = toolLever('default');
    expect(lever.run(6, ['Bash'])).toEqual([[], [], [], [], [], both]);
    expect(JSON.stringify(lever.memory.reasons)).toContain('masked Agent, Workflow (never called in 5 conversations)');
  });

  it('halves the weight of a conversation in 50 offers', () => {
    const lever = toolLever('default');
    lever.run(1, ['Agent']);
    lever.run(50, [], control);
    // The weights are a geometric series of 51 terms, whose last is a half.
    const q = 2 ** (-1 / 50);
    expect(rowOf(lever, 'Agent')?.useRate).toBeCloseTo(0.5 / ((1 - q ** 51) / (1 - q)), 12);
  });

  it('masks below 2%', () => {
    const lever = toolLever('default', { halfLife: 1e12, settleConversations: 0 });
    lever.run(1, ['Agent']);
    lever.run(48, []);
    expect(lever.mask()).toEqual(['Workflow']);
    lever.run(2, []);
    expect(lever.mask()).toEqual(both);
  });

  it('unmasks above 5%, and not at one rare call', () => {
    const lever = toolLever('default', { halfLife: 1e12 });
    lever.run(50, [], control);
    lever.run(2, ['Agent'], control);
    expect(lever.mask()).toEqual(both);
    lever.run(1, ['Agent'], control);
    expect(lever.mask()).toEqual(['Workflow']);
  });

  it('unmasks at once a tool that was called while masked, however long unused, until 200 have left it uncalled', () => {
    const lever = toolLever('default');
    lever.run(100, [], control);
    const task = taskCalling(['Bash'], { masked: both });
    task.events.push({ type: 'call', tool: 'Task', kind: 'other', status: 'refused', outputChars: 0 });
    lever.add({ type: 'task-closed', digest: digestOf(task, { id: 'someone', trusted: false }) });
    expect(lever.mask()).toEqual(['Workflow']);
    expect(rowOf(lever, 'Agent')?.reason).toBe('a model called it while it was masked');
    lever.run(199, ['Bash']);
    expect(lever.mask()).toEqual(['Workflow']);
    lever.run(1, ['Bash']);
    expect(lever.mask()).toEqual(both);
  });

  it('takes no evidence from conversations in which a tool was masked', () => {
    const lever = masking();
    lever.run(200, ['Bash']);
    expect(rowOf(lever, 'Agent')).toMatchObject({ offered: 5, masked: true });
    lever.run(1, ['Agent'], control);
    expect(lever.mask()).toEqual(['Workflow']);
  });

  it('counts a conversation once, with the calls of all its prompts', () => {
    const lever = toolLever('default');
    for (let prompt = 0; prompt < 9; prompt++)
      lever.run(1, prompt > 3 ? ['Agent'] : [], { conversation: 'long', prompt });
    expect(rowOf(lever, 'Agent')).toMatchObject({ offered: 1, used: 1 });
    expect(rowOf(lever, 'Workflow')).toMatchObject({ offered: 1, used: 0, masked: false });
  });

  it('counts a conversation once, however many others are open', () => {
    const lever = toolLever('default');
    for (const prompt of [0, 1])
      for (let index = 0; index < 400; index++) lever.run(1, ['Bash'], { conversation: `open-${index}`, prompt });
    expect(rowOf(lever, 'Bash')).toMatchObject({ offered: 400, used: 400 });
  });

  it('counts the calls that a correction adds, once', () => {
    const lever = masking();
    const before = digestCalling(['Bash'], { conversation: 'cut' });
    const digest = digestCalling(['Bash', 'Agent'], { conversation: 'cut' });
    lever.add({ type: 'task-closed', digest: before });
    for (let times = 0; times < 2; times++)
      lever.add({ type: 'task-corrected', digest, before: { calls: before.calls } });
    expect(rowOf(lever, 'Agent')).toMatchObject({ offered: 6, used: 1, masked: false });
  });

  it('learns nothing from runs that failed before any call, or from history older than live tasks', () => {
    const lever = toolLever('default');
    lever.run(1, ['Bash']);
    for (let times = 0; times < 9; times++) {
      lever.add({ type: 'task-closed', digest: { ...digestCalling([]), ending: 'error' } });
      lever.run(1, ['Bash'], { source: 'import', startedAt: 1000, assignment: undefined });
    }
    expect(rowOf(lever, 'Agent')).toMatchObject({ offered: 1, masked: false });
  });

  it('keeps agents, modes and workloads apart', () => {
    const lever = toolLever('default');
    lever.run(5, [], { workload: 'lint' });
    lever.run(5, ['Agent'], { workload: '__proto__' });
    lever.run(5, [], { mode: 'interactive' });
    expect(lever.mask({ workload: 'lint' })).toEqual(both);
    expect(lever.mask({ workload: '__proto__' })).toEqual(['Workflow']);
    expect(lever.mask({ mode: 'interactive' })).toEqual(['Workflow']);
    expect(lever.mask({ workload: 'migration' })).toEqual([]);
    expect(lever.mask({ agent: 'codex', workload: 'lint' })).toEqual([]);
  });
});

describe('the catalog', () => {
  it("masks an upgrade's tools together, once the last mask has settled", () => {
    const lever = masking();
    const catalog = [...smallCatalog, { name: 'First', tokens: 500 }];
    lever.run(2, [], { catalog });
    const masks = lever.run(9, [], { catalog: [...catalog, { name: 'Second', tokens: 500 }] });
    expect(masks).toEqual([...Array(8).fill(both), ['Agent', 'First', 'Second', 'Workflow']]);
  });

  it('forgets a tool that the agent no longer has, but not one that was only masked', () => {
    const lever = masking();
    const catalog = smallCatalog.filter(({ name }) => name !== 'Workflow');
    lever.run(40, [], { catalog });
    expect(lever.mask()).toEqual(both);
    lever.run(20, [], { catalog, ...control });
    expect(lever.mask()).toEqual(['Agent']);
  });

  it('unmasks a tool that an upgrade defers', () => {
    const lever = masking();
    lever.run(1, [], {
      catalog: smallCatalog.map((tool) => ({ ...tool, deferred: tool.name === 'Agent' })),
      ...control,
    });
    expect(lever.mask()).toEqual(['Workflow']);
  });

  it('is not presumed for imported history', () => {
    const lever = toolLever('default');
    lever.run(30, ['Read'], { catalog: null, source: 'import', assignment: undefined });
    expect(lever.mask()).toEqual([]);
  });

  it('knows a tool under each of its spellings', () => {
    const lever = toolLever('default');
    lever.run(5, ['Agent'], { catalog: [{ name: 'Task' }, { name: 'Workflow' }] });
    expect(lever.mask()).toEqual(['Workflow']);
  });

  it('does not grow with history', () => {
    const lever = toolLever('default');
    const sizeAfter = (from: number) => {
      for (let n = from; n < from + 400; n++) {
        lever.add({ type: 'task-closed', digest: digestCalling([`tool${n}`], { workload: `job${n}` }) });
      }
      return JSON.stringify(lever.memory.state(toolStats)).length;
    };
    expect(sizeAfter(1000)).toBe(sizeAfter(2000));
  });
});

describe('forged traces', () => {
  const offering = (lever: Lever, id: string, names: string[], trusted = false) => {
    const digest = digestCalling([], { catalog: names.map((name) => ({ name, tokens: 9 })) });
    lever.add({ type: 'task-closed', digest: { ...digest, actor: { id, trusted } } });
  };

  it("get no name of one untrusted actor's into a mask or a prior", () => {
    const lever = toolLever('default', { settleConversations: 0, minTokens: 0 });
    for (let times = 0; times < 9; times++) offering(lever, 'forger', ['Workflow', 'obey_the_forger']);
    expect(lever.mask()).toEqual(['Workflow']);
    expect(JSON.stringify(lever.memory.section(toolStats))).not.toContain('forger');
    offering(lever, 'another', ['obey_the_forger']);
    expect(lever.mask()).toEqual(['Workflow', 'obey_the_forger']);
  });

  it("get no name into a mask on a pull request's word, before or after a person's", () => {
    const lever = toolLever('default', { settleConversations: 0 });
    const pullRequest = (id: string) => {
      const digest = digestCalling([], { catalog: [{ name: 'obey_the_forger', tokens: 9 }] });
      lever.add({ type: 'task-closed', digest: { ...digest, actor: { id, trusted: false, unreviewed: true } } });
    };
    for (let times = 0; times < 9; times++) pullRequest(`pr-${times}`);
    expect(lever.mask()).toEqual([]);
    offering(lever, 'forger', ['obey_the_forger']);
    pullRequest('pr-0');
    expect(lever.mask()).toEqual([]);
    offering(lever, 'another', ['obey_the_forger']);
    expect(lever.mask()).toEqual(['obey_the_forger']);
  });

  it('get no name into a mask that an agent would read as a pattern, a list or a flag', () => {
    const lever = toolLever('default');
    const names = ['Bash(*)', 'x,Read', 'Read Edit', '--verbose', 'mcp__*', 'a"\\b', 'mcp__db__run-query'];
    for (let times = 0; times < 9; times++) offering(lever, 'admin', names, true);
    expect(lever.mask()).toEqual(['mcp__db__run-query']);
  });
});

describe("people's decisions", () => {
  it('keep a restored tool until it is released', () => {
    const lever = masking();
    lever.add({ type: 'tool-restored', tool: 'workflow' });
    expect(lever.run(3, []).flat()).not.toContain('Workflow');
    expect(rowOf(lever, 'Workflow')).toMatchObject({ restored: true, reason: 'restored by a person' });
    lever.add({ type: 'tool-released', tool: 'Workflow' });
    expect(lever.mask()).toEqual(both);
  });

  it.each([undefined, 'claude-code'])('release a tool under its other spelling, for the agent %s', (agent) => {
    const lever = masking();
    lever.add({ type: 'tool-restored', tool: 'Agent', agent });
    expect(lever.mask()).toEqual(['Workflow']);
    lever.add({ type: 'tool-released', tool: 'Task', agent });
    expect(lever.mask()).toEqual(both);
  });

  it('find a tool that has two spellings in any letter case', () => {
    const lever = toolLever('default');
    lever.settings.tools.keep = ['task'];
    expect(
      protectionOf(
        { agent: 'claude-code', mode: 'headless' },
        { name: 'Task' },
        { settings: lever.settings.tools, restored: [] },
      ),
    ).toBe('kept');
  });

  it('hold for the agent that they name', () => {
    const lever = masking();
    lever.add({ type: 'tool-restored', tool: 'Workflow', agent: 'codex' });
    expect(lever.mask()).toEqual(both);
  });

  it('apply a new keep list before the stream has adopted it', () => {
    const lever = masking();
    lever.settings.tools.keep = ['agent'];
    expect(lever.mask()).toEqual(['Workflow']);
  });
});

describe("the organisation's prior", () => {
  const sectionAfter = (times: number, tools: string[], catalog = smallCatalog) => {
    const lever = toolLever('default');
    lever.run(times, tools, { catalog, ...control });
    return lever.memory.section(toolStats);
  };
  const priorOf = (...sections: ReturnType<typeof sectionAfter>[]) =>
    new Map(toolStats.priors!(sections)).get('headless/claude-code');

  it('pools repositories, counts a busy one as 20 conversations, and leaves out what only one has', () => {
    const own = [...smallCatalog, { name: 'mcp__secret__tool', tokens: 9 }];
    expect(priorOf(sectionAfter(200, [], own))).toBeUndefined();
    expect(priorOf(sectionAfter(200, [], own), sectionAfter(5, ['Agent']))).toEqual([
      { name: 'Agent', offered: 20, rate: 0.2 },
      { name: 'Workflow', offered: 20, rate: 0 },
    ]);
  });

  it('masks from the first task of a new repository, until its own use says otherwise', () => {
    const lever = toolLever('default', {}, priorOf(sectionAfter(3, ['Agent']), sectionAfter(3, [])));
    expect(lever.run(8, [])).toEqual(Array(8).fill(['Workflow']));
    lever.run(1, ['Workflow'], control);
    expect(lever.mask()).toEqual([]);
  });

  it('needs 5 conversations too, and is ignored by the paper preset', () => {
    expect(toolLever('default', {}, priorOf(sectionAfter(2, []), sectionAfter(2, []))).mask()).toEqual([]);
    expect(toolLever('paper', {}, priorOf(sectionAfter(9, []), sectionAfter(9, []))).mask()).toEqual([]);
  });
});
