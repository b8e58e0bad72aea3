import { drawPin, emptyPin, type Plan } from '@economizer/adapter/policy/pin';
import { AgentLevers } from '@economizer/adapter/policy/levers';
import type { CacheLifetime } from '@economizer/contracts/names';
import type { Policy } from '@economizer/contracts/policy';
import type { TaskHeader, TracePart } from '@economizer/contracts/trace';
import { agents, type Pitfall, type Project } from './projects';
import { type Call, Run } from './run';

/** How the made-up agent behaves. These numbers are chosen, not measured, and the demo's savings follow from them. */
const habits = {
  systemTokens: 9_000,
  outputTokens: 240,
  outputAtLowerEffort: 0.8,
  solves: 0.86,
  getsStuck: 0.03,
  heedsRedirect: 0.6,
  givesUpAfterRounds: 30,
};

const metered = new Map([['ANTHROPIC_API_KEY', 'set']]);

type Start = Pick<TaskHeader, 'conversation'> & { startedAt: number };

/** One synthetic task, under a policy as an adapter would apply it. Without one it is imported history. */
export function playTask(project: Project, policy: Policy | undefined, random: () => number, start: Start): TracePart {
  const { agent, mode } = project;
  const { model, catalog } = agents[agent];
  const levers = new AgentLevers(agent, {
    mode,
    canAddFlags: true,
    canInstruct: true,
    hasPlugin: false,
    settings: metered,
  });
  const { plan, assignment } = policy ? drawPin(policy, { agent, levers, keeps: () => false }, random) : emptyPin();
  const { cache = agent === 'codex' ? undefined : '5m', effort } = plan.values;

  const offered = catalog.filter(({ name }) => !plan.maskedTools.includes(name));
  const injectedTokens = Math.ceil(plan.skills.map(({ text }) => text).join('\n').length / 4);
  const toolTokens = offered.reduce((sum, { tokens = 0, deferred }) => sum + (deferred ? 0 : tokens), 0);
  const run = new Run(
    {
      ...{ model, guard: plan.guard, startedAt: start.startedAt, lifetime: cache as CacheLifetime | undefined },
      promptTokens: habits.systemTokens + toolTokens + injectedTokens,
      outputTokens: habits.outputTokens * (effort ? habits.outputAtLowerEffort : 1),
    },
    random,
  );
  run.events.push({ type: 'catalog', tools: offered.map(({ useRate, ...tool }) => tool) });
  for (const { name, useRate = 0 } of offered)
    if (random() < useRate) run.turn({ tool: name, kind: 'other', status: 'ok', outputChars: 1_500 });
  const success = new Work(run, project, plan, random).perform();

  if (assignment) {
    const skills = plan.skills.map(({ id }) => id);
    assignment.applied = { skills, injectedTokens, maskedTools: plan.maskedTools, values: levers.applied(plan.values) };
  }
  return {
    task: { ...start, agent, mode, prompt: 0, source: policy ? 'live' : 'import', assignment },
    capture: 'synthetic',
    from: 0,
    events: run.events,
    end: { at: run.at, reason: run.told === 'stop' ? 'stopped' : 'completed' },
    // Only CI reports an outcome.
    ...(mode === 'headless' && { success }),
  };
}

/** What the made-up agent does in the repository: it reads, edits and tests, and now and then goes in circles. */
class Work {
  constructor(
    private readonly run: Run,
    private readonly project: Project,
    private readonly plan: Plan,
    private readonly random: () => number,
  ) {}

  /** Whether it solved the task. */
  perform(): boolean {
    const [tests, ...others] = this.project.pitfalls;
    const test = tests.remedy.join(' && ');
    for (let reads = 2 + this.upTo(6); reads > 0; reads--) this.touch('read', this.anyFile());
    for (const each of [tests, ...others]) if (this.random() < each.share) this.meet(each);

    const file = this.anyFile();
    const failure = `AssertionError: expected ${this.upTo(90)} items in the basket, got 0`;
    const stuck = this.random() < habits.getsStuck;
    const heeds = this.random() < habits.heedsRedirect;
    let rounds = stuck ? habits.givesUpAfterRounds : this.upTo(3);
    for (; rounds > 0 && !(heeds && this.run.told); rounds--) {
      this.touch('edit', file);
      this.shell(test, failure);
    }
    if (!stuck || rounds > 0) {
      for (let edits = 1 + this.upTo(3); edits > 0; edits--) this.touch('edit', this.anyFile());
      this.shell(test);
    }
    this.run.turn();
    return (!stuck || rounds > 0) && this.random() < habits.solves;
  }

  private meet({ habit, error, remedy, hint }: Pitfall): void {
    if (!this.plan.skills.some(({ text }) => text.includes(hint))) this.shell(habit, error);
    for (const command of remedy) this.shell(command);
  }

  private shell(command: string, excerpt?: string): void {
    const outcome: Pick<Call, 'status' | 'exitCode' | 'excerpt'> = excerpt
      ? { status: 'failed', exitCode: excerpt.endsWith('not found') ? 127 : 1, excerpt }
      : { status: 'ok', exitCode: 0 };
    const tool = agents[this.project.agent].tools.shell;
    this.run.turn({ tool, kind: 'shell', command, outputChars: 300 + this.upTo(2_500), ...outcome });
  }

  private touch(kind: 'read' | 'edit', path: string): void {
    const tool = agents[this.project.agent].tools[kind];
    const outputChars = kind === 'read' ? 1_500 + this.upTo(14_000) : 200;
    this.run.turn({ tool, kind, status: 'ok', paths: [path], outputChars });
  }

  private anyFile(): string {
    return `src/module_${this.upTo(80)}.${this.project.extension}`;
  }

  /** From 0, and below the bound. */
  private upTo(bound: number): number {
    return Math.floor(this.random() * bound);
  }
}
