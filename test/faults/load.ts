import { taskIdOf } from '@economizer/contracts/hash';
import type { TraceBatch, TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { freshTasks } from '../../bench/service/workload';
import { request, shell, taskPart } from '../harness/batches';
import type { Dice } from './dice';

export const actors = ['fleet-a', 'fleet-b'];

export interface Task {
  id: string;
  repo: string;
  actor: string;
  whole: TracePart;
  verdict?: boolean;
}

export type Message = { actor: string } & ({ batch: TraceBatch } | { task: string; success: boolean });

const waste = { name: 'make e2e', outcome: 'failed' };

/** What the scripted model answers. No miner finds it, so it is served only where a model job was done. */
export const modelFact = {
  text: 'The `make e2e` suite needs `make services` running.',
  tasks: [1, 2],
  detector: {
    scope: [],
    confirm: [waste],
    contradict: [{ name: 'make e2e', outcome: 'ok', notAfter: 'services' }],
    needed: [waste],
  },
};

/** Five tasks of a repository that raise the question which `modelFact` answers. */
export function puzzlingTasks(repo: string): Task[] {
  const failure = { ...shell('make e2e', 'error: connection refused'), exitCode: 2 };
  return Array.from({ length: 5 }, (_, index) => {
    const edit = { type: 'call', tool: 'Edit', kind: 'edit', status: 'ok', paths: [`src/${index}.ts`], outputChars: 9 };
    const events = [request(), failure, request(), shell('make services'), request(), edit];
    return taskOf(repo, actors[0]!, taskPart({ task: { conversation: `${repo}-${index}` }, events }));
  });
}

export function sentWhole(tasks: readonly Task[]): Message[] {
  return tasks.map(({ actor, repo, whole }) => ({ actor, batch: { v: 1, repo, parts: [whole] } }));
}

export function taskOf(repo: string, actor: string, whole: TracePart, verdict?: boolean): Task {
  return { id: taskIdOf(whole.task), repo, actor, whole, verdict };
}

/** The corpus's tasks, or else synthetic ones, as if captured live. Two in three get a verdict. */
export function liveTasks(dice: Dice): Task[] {
  const tasks = freshTasks().flatMap(({ repo, tasks: parts }) =>
    parts.map((part) => {
      const whole = { ...part, task: { ...part.task, source: 'live' as const } };
      return taskOf(repo, dice.pick(actors), whole, dice.pick([true, false, undefined]));
    }),
  );
  return dice.shuffled(tasks);
}

function cut({ events, end, success, ...part }: TracePart, dice: Dice): TracePart[] {
  const cuts = Array.from({ length: dice.below(4) }, () => dice.below(events.length + 1));
  const starts = [0, ...cuts].sort((a, b) => a - b);
  return starts.map((from, index) => ({
    ...part,
    from,
    events: events.slice(from, starts[index + 1]),
    ...(index === starts.length - 1 && { end, success }),
  }));
}

/**
 * The tasks in so many waves. A task comes in up to four parts; each part and its verdict go in its own wave or a
 * neighbour, in any order, and one in five goes twice.
 */
export function wavesOf(tasks: readonly Task[], count: number, dice: Dice): Message[][] {
  const waves = Array.from({ length: count }, (): Message[] => []);
  tasks.forEach(({ id, repo, actor, whole, verdict }, index) => {
    const messages: Message[] = cut(whole, dice).flatMap((part) =>
      batchesOf(repo, [part]).map((batch) => ({ actor, batch })),
    );
    if (verdict !== undefined) messages.push({ actor, task: id, success: verdict });
    const near = () => Math.min(count - 1, Math.max(0, Math.floor((index * count) / tasks.length) + dice.below(3) - 1));
    for (const message of messages) {
      for (let copies = dice.chance(0.2) ? 2 : 1; copies > 0; copies--) waves[near()]!.push(message);
    }
  });
  return waves.map((wave) => dice.shuffled(wave));
}
