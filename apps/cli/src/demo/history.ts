import { hash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { dayMs } from '@economizer/format/day';
import type { Policy } from '@economizer/contracts/policy';
import type { TracePart } from '@economizer/contracts/trace';
import { playConversation } from './conversation';
import { type ConversationProject, projects, type TaskProject } from './projects';
import { playTask, type Start } from './task';

export interface Span {
  seed: number;
  days: number;
  /** The history ends with the day before this time. */
  until: number;
}

const weekendShare = 0.35;

function randomOf(...names: (string | number)[]): () => number {
  const generator = xoroshiro128plus(hash('sha256', names.join(' '), 'buffer').readInt32LE());
  // A fresh generator's first numbers follow its seed closely.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** One day of a project's synthetic tasks. Without a policy they are imported history. */
export function tasksOn(
  project: TaskProject | ConversationProject,
  day: number,
  { seed, days, until }: Span,
  policy?: Policy,
): TracePart[] {
  const random = randomOf(seed, project.repo, day);
  const midnight = (Math.floor(until / dayMs) - days + day) * dayMs;
  const weekend = new Date(midnight).getUTCDay() % 6 === 0;
  const share = (weekend ? weekendShare : 1) * (0.8 + 0.4 * random());
  const startsOf = (length: number, workingDay: number): Start[] =>
    Array.from({ length }, (_, index) => ({
      conversation: `synthetic-${seed}-${project.repo}-${day}-${index}`,
      startedAt: Math.round(midnight + dayMs * (0.3 + (workingDay * (index + random())) / length)),
    }));
  if ('pitfalls' in project)
    return startsOf(Math.round(project.tasksPerDay * share), 0.5).map((start) =>
      playTask(project, policy, random, start),
    );
  return startsOf(Math.floor(project.conversationsPerDay * share + random()), 0.3).flatMap((start) =>
    playConversation(project, policy, random, { ...start, endsBy: midnight + dayMs }),
  );
}

export interface HistoryOptions extends Span {
  repositories: number;
  /** On a weekday, in each repository. */
  tasksPerDay: number;
  policy?: Policy;
}

/** A synthetic history of any size, a repository at a time, for benchmarks. The same options give the same tasks. */
export function* syntheticHistory(options: HistoryOptions): Generator<{ repo: string; tasks: TracePart[] }> {
  const { repositories, tasksPerDay, days, policy } = options;
  for (let made = 0; made < repositories; made += projects.length) {
    for (const [index, model] of projects.slice(0, repositories - made).entries()) {
      const project = { ...model, repo: `${model.repo}-${made + index}`, tasksPerDay };
      const tasks = Array.from({ length: days }, (_, day) => tasksOn(project, day, options, policy)).flat();
      yield { repo: project.repo, tasks };
    }
  }
}
