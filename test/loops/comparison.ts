import type { Digest, Step } from '@economizer/contracts/digest';
import { type GuardPolicy, type LoopQuestion, type LoopVerdict, paperLoopSettings } from '@economizer/contracts/loops';
import type { CallEvent, TracePart } from '@economizer/contracts/trace';
import { interventionsOf } from '@economizer/loops/replay';
import { digestOf } from '@economizer/traces/digest/digest';
import { readHistory } from '@economizer/traces/history/history';
import { corpusSet, corpusSets, syntheticRepositories } from '../harness/corpus';
import { rounds, stepsOf } from './calls';
import { actor, learning } from './guards';
import { type Acts, geminiCli, openHands } from './peers';
import { scriptedLoops } from './scripted-loops';

/** A run, with each preset's guard as learned from the runs before it. */
export interface Run {
  set: string;
  repo: string;
  digest: Digest;
  calls: CallEvent[];
  steps: Step[];
  guards: Record<'default' | 'paper', GuardPolicy | null>;
  /** The scripted loop that replaces the rest of the run from this call on. */
  loop?: { name: string; start: number };
}

export const loopCalls = 300;
export const promptly = 15;

export function corpusRuns(): Run[] {
  return corpusSets.flatMap((set) => {
    const { folder, labels } = corpusSet(set);
    return runsOf(set, readHistory([folder], { labels }).repos);
  });
}

/** Headless, as the corpus's are: the guard stops no interactive run. */
export function syntheticRuns(): Run[] {
  return runsOf('synthetic', syntheticRepositories()).filter(({ digest }) => digest.mode === 'headless');
}

function runsOf(set: string, repos: { repo: string; tasks: TracePart[] }[]): Run[] {
  return repos.flatMap(({ repo, tasks }) => {
    const [usual, paper] = [learning(), learning(paperLoopSettings)];
    return tasks.map((part) => {
      const digest = digestOf(part, actor);
      const guards = { default: usual.serve(digest).guard, paper: paper.serve(digest).guard };
      usual.learn(digest);
      paper.learn(digest);
      return {
        set,
        repo,
        digest,
        calls: part.events.filter((event) => event.type === 'call'),
        steps: digest.steps,
        guards,
      };
    });
  });
}

/** Each run gets one loop, in rotation, after none, a quarter, … or all of its calls. */
export function withLoops(runs: Run[]): Run[] {
  const loops = Object.values(scriptedLoops)
    .flatMap((family) => Object.entries(family))
    .map(([name, round]) => {
      const calls = rounds(loopCalls, round).slice(0, loopCalls);
      return { name, calls, steps: stepsOf(calls) };
    });
  return runs.map((run, index) => {
    const { name, calls, steps } = loops[index % loops.length];
    const start = Math.round((run.steps.length * (Math.floor(index / loops.length) % 5)) / 4);
    const firstTurn = (run.steps[start - 1]?.turn ?? -1) + 1;
    return {
      ...run,
      loop: { name, start },
      calls: [...run.calls.slice(0, start), ...calls],
      steps: [...run.steps.slice(0, start), ...steps.map((step) => ({ ...step, turn: step.turn + firstTurn }))],
    };
  });
}

/** Stands for a judge that is always right: it knows whether a scripted loop has begun. */
export const knowingJudge =
  ({ loop }: Run) =>
  ({ strain }: LoopQuestion): LoopVerdict => ({
    status: 'judged',
    stuck: loop !== undefined && strain.calls > loop.start,
    confidence: 1,
    reason: 'Scripted.',
  });

const guard =
  (preset: keyof Run['guards'], judgeOf?: typeof knowingJudge) =>
  (run: Run): Acts => {
    const acts = interventionsOf(run.steps, run.guards[preset], judgeOf?.(run));
    return { first: acts[0]?.call, stop: acts.find(({ action }) => action === 'stop')?.call };
  };

function cap({ steps }: Run, turns: number | null | undefined): Acts {
  const stop = steps.findIndex(({ turn }) => turn + 1 > (turns ?? Infinity));
  return stop < 0 ? {} : { first: stop, stop };
}

export const rules = {
  'Guard, no model': guard('default'),
  'Guard, `paper`, no model': guard('paper'),
  'Stop after 50 turns': (run: Run) => cap(run, 50),
  'Stop after 100 turns': (run: Run) => cap(run, 100),
  'Stop at the turn budget': (run: Run) => cap(run, run.guards.default?.budget),
  OpenHands: (run: Run) => openHands(run.calls),
  'Gemini CLI': (run: Run) => geminiCli(run.calls),
};

export const judgedRules = {
  'Guard, scripted judge': guard('default', knowingJudge),
  'Guard, `paper`, scripted judge': guard('paper', knowingJudge),
};

export const isResolved = ({ digest }: Run) => digest.outcome.source === 'reported' && digest.outcome.success;

export function isPrompt({ loop }: Run, { first }: Acts): boolean {
  return loop !== undefined && first !== undefined && first >= loop.start && first < loop.start + promptly;
}
