import type { Learner } from '@economizer/contracts/learner';
import type { Settings } from '@economizer/contracts/settings';
import type { TracePart } from '@economizer/contracts/trace';
import { dayOf } from '@economizer/format/day';
import { planOf } from '@economizer/ledger/plan/plan';
import { missesOf } from '@economizer/ledger/reports/misses';
import { sumOf } from '@economizer/ledger/reports/totals';
import { learners } from '@economizer/policy/learners';
import type { History } from '@economizer/traces/history/history';
import { type Catalogs, type Priors, RepositoryReplay } from './repository';
import { basis, type CurvePoint, estimatedIn, type Replayed, savingBy, Tally } from './result';

const curvePoints = 100;

/** Pooling reads every repository, so with many of them it is done after every few tasks, and stays linear. */
const repositoriesPooledPerTask = 4;

interface Scheduled {
  replay: RepositoryReplay;
  part: TracePart;
  index: number;
  at: number;
  /** Tasks that start before this time cannot learn from it. */
  endsAt: number;
}

/**
 * All tasks by time, with each repository's in their own order. Undated ones take turns. Where that order is not the
 * recorded one, as with a benchmark's numbered tasks, they count as run one after another.
 */
function interleaved(repos: readonly { replay: RepositoryReplay; tasks: TracePart[] }[]): Scheduled[] {
  return repos
    .flatMap(({ replay, tasks }) => {
      let at = 0;
      const timed = tasks.map((part, index) => ({ part, index, at: (at = Math.max(at, part.task.startedAt ?? 0)) }));
      const isByTime = timed.every((each) => each.at === each.part.task.startedAt);
      return timed.map((each) => ({ ...each, replay, endsAt: isByTime ? (each.part.end?.at ?? 0) : 0 }));
    })
    .sort((a, b) => a.at - b.at || a.index - b.index);
}

function pool(replays: readonly RepositoryReplay[]): Priors {
  const priorsOf = (learner: Learner): Map<string, unknown> =>
    new Map(
      learner.priors?.(
        replays.map((replay) => replay.sectionOf(learner)),
        replays.map(({ repo }) => repo),
      ),
    );
  return new Map(learners.map((learner) => [learner.name, priorsOf(learner)]));
}

/** Runs every task through the learners, each under the policy that the tasks which had ended gave. */
export function replayAll(
  repos: History['repos'],
  { settings, catalogs }: { settings: Settings; catalogs: Catalogs },
  advance: () => void,
): Replayed {
  const total = new Tally();
  const replays = repos.map(({ repo, tasks }) => ({
    replay: new RepositoryReplay(repo, settings, catalogs, total),
    tasks,
  }));
  const all = replays.map(({ replay }) => replay);
  const tasks = interleaved(replays);
  const curve: CurvePoint[] = [];

  let priors: Priors = new Map();
  /** The first to end is last. */
  const running: { endsAt: number; learn: () => void }[] = [];
  tasks.forEach(({ replay, part, endsAt }, index) => {
    const learn = replay.play(part, priors);
    running.splice(running.findLastIndex((each) => each.endsAt > endsAt) + 1, 0, { endsAt, learn });
    const done = index + 1;
    const nextAt = tasks[done]?.at ?? Infinity;
    while ((running.at(-1)?.endsAt ?? NaN) <= nextAt) running.pop()?.learn();
    const isEvery = (period: number): boolean => done % Math.ceil(period) === 0 || done === tasks.length;
    if (isEvery(all.length / repositoriesPooledPerTask)) priors = pool(all);
    if (isEvery(tasks.length / curvePoints)) {
      const { savedUsd } = total;
      curve.push({
        tasks: done,
        computedUsd: savingBy('computed', savedUsd),
        estimatedUsd: savingBy('estimated', savedUsd),
        pessimisticUsd: estimatedIn(total).pessimisticUsd,
        upperBoundUsd: savingBy('upper bound', savedUsd),
      });
    }
    advance();
  });

  const lines = all.flatMap((replay) => replay.lines);
  return {
    plan: planOf(lines, { repos: '*', today: dayOf(Date.now()) }),
    misses: missesOf(sumOf(lines)),
    ...total.totals(),
    preset: settings.preset,
    lean: total.lean,
    basis,
    controlShare: settings.ledger.controlShare,
    agents: [...new Set(tasks.map(({ part }) => part.task.agent))].sort(),
    ...total.caveats(),
    repos: all.map((replay) => replay.result(priors)).sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0)),
    curve,
  };
}
