import type { PinnedPlan } from '@economizer/adapter/policy/pin';
import type { Policy } from '@economizer/contracts/policy';
import type { TaskHeader, TracePart } from '@economizer/contracts/trace';
import { launch } from './launch';
import { agents, type Pitfall, type TaskProject } from './projects';
import type { Call, Run } from './run';

/** How the made-up agent behaves. These numbers are chosen, not measured, and the demo's savings follow from them. */
const habits = {
  sizes: { systemTokens: 9_000, outputTokens: 240 },
  solves: 0.86,
  getsStuck: 0.03,
  heedsRedirect: 0.6,
  givesUpAfterRounds: 30,
};

export type Start = Pick<TaskHeader, 'conversation'> & { startedAt: number };

/** A synthetic conversation of one task. */
export function playTask(
  project: TaskProject,
  policy: Policy | undefined,
  random: () => number,
  start: Start,
): TracePart {
  const { agent, mode } = project;
  const { run, plan, assignment } = launch(project, policy, random, { ...habits.sizes, ...start });
  const success = new Work(run, project, plan, random).perform();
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
    private readonly project: TaskProject,
    private readonly plan: PinnedPlan,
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
