import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import { ledgerSettingsSchema } from '@economizer/contracts/ledger';
import { isMainRequest } from '@economizer/simulation/cache';
import { recount } from '@economizer/experiments/count';
import type { Enrolment } from '@economizer/experiments/enrolment';
import { emptyExperimentSection } from '@economizer/experiments/section';
import { noTotals, totalsOf } from '@economizer/experiments/totals';
import { compare } from '@economizer/experiments/statistics/compare';
import { addSums, type Experiment, type Totals } from '@economizer/experiments/statistics/experiment';
import { assessTrial } from '@economizer/experiments/trials/judge';
import { currentPrices } from '@economizer/pricing/finder';
import { freshClass, noUsage, promptTokens } from '@economizer/pricing/usage';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

// Seeded streams of recorded tasks, counted and judged by the ledger's own code, with a look after every task.

export const settings = ledgerSettingsSchema.parse({});
const priceOf = currentPrices();

export function randomOf(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

/** One repository's comparisons, without its books. */
export class Comparisons {
  readonly section = emptyExperimentSection();
  private readonly counting = { section: this.section, settings, now: 0 };

  enrol(mode: Mode, treated: boolean, treatedShare: number, trials: Enrolment['trials'] = []): Enrolment {
    const probability = treated ? treatedShare : 1 - treatedShare;
    return {
      treated,
      probability,
      trials,
      since: 0,
      mode,
      actorGroup: 'trusted',
      totals: noTotals(),
      overridden: {},
      restarts: 0,
    };
  }

  add(enrolment: Enrolment, totals: Totals): void {
    recount(this.counting, enrolment, () => addSums(enrolment.totals, totals, 1));
  }
}

/** One recorded task, with its first prompt found in the shared cache and not. */
export type Sample = Record<'warm' | 'cold', Totals>;

/** By cost, so that neighbours are alike. Tasks without a verdict are left out. */
export function samplesOf(tasks: readonly Digest[]): Sample[] {
  const sampleOf = (task: Digest): Sample => {
    const first = task.turns.find(isMainRequest)!;
    const paying = (tokenClass: string) => {
      const usage = { ...noUsage(), output: first.usage.output, [tokenClass]: promptTokens(first.usage) };
      const turns = task.turns.map((turn) => (turn === first ? { ...turn, usage } : turn));
      return totalsOf({ ...task, turns }, { priceOf }, undefined);
    };
    return { warm: paying('cacheRead'), cold: paying(freshClass(first.usage)) };
  };
  return tasks
    .filter(({ outcome, turns }) => outcome.source === 'reported' && turns.some(isMainRequest))
    .map(sampleOf)
    .sort((a, b) => a.warm.usd - b.warm.usd);
}

export interface World {
  samples: readonly Sample[];
  /** The mean of a geometric distribution. */
  tasksPerConversation: number;
  /** The share of every cost that the treatment takes off. */
  saving?: number;
  /** The success that the treatment loses; 0.12 is 12 points. */
  loss?: number;
  /** Hides from the ledger what a cold cache cost, to show what its correction is for. */
  uncorrected?: boolean;
}

const meanGapMs = 60_000;
const lifetimeMs = 300_000;
/** A conversation's tasks come from this share of the samples, around one cost: they are far from independent. */
const likeness = 0.1;

interface Progress {
  tasks: number;
  conversations: number;
}

/** Calls `look` after every task until it says to stop, and gives how far the stream had come; or undefined. */
function stream(
  world: World,
  seed: number,
  treatedShare: number,
  conversations: number,
  look: (experiment: Experiment) => boolean,
): Progress | undefined {
  const { samples, tasksPerConversation, saving = 0, loss = 0 } = world;
  const { floor, log } = Math;
  const random = randomOf(seed);
  const successRate = samples.filter(({ warm }) => warm.solved).length / samples.length;
  const comparisons = new Comparisons();
  // The arms have different tool lists, so each keeps its own prefix warm.
  const lastUsed = [-Infinity, -Infinity];
  let [now, tasks] = [0, 0];

  for (let conversation = 1; conversation <= conversations; conversation++) {
    const treated = random() < treatedShare;
    const enrolment = comparisons.enrol('headless', treated, treatedShare);
    const around = random();
    now -= meanGapMs * log(1 - random());
    let warmth: keyof Sample = now - lastUsed[+treated]! <= lifetimeMs ? 'warm' : 'cold';
    lastUsed[+treated] = now;
    do {
      const drawn = samples[floor(((around + likeness * random()) % 1) * samples.length)]![warmth];
      const usd = drawn.usd * (treated ? 1 - saving : 1);
      const coldUsd = world.uncorrected ? 0 : (drawn.coldUsd * usd) / drawn.usd;
      const solved = treated && random() < loss / successRate ? 0 : drawn.solved;
      comparisons.add(enrolment, { ...drawn, usd, coldUsd, solved, reportedUsd: usd, reportedColdUsd: coldUsd });
      tasks++;
      if (look(comparisons.section.control)) return { tasks, conversations: conversation };
      warmth = 'warm';
    } while (random() >= 1 / tasksPerConversation);
  }
  return undefined;
}

/** Whether the interval for cost or for success ever left out the truth. With no effect, that is a false claim. */
export function everWrong(world: World, seed: number, conversations: number): boolean {
  const { saving: saved = 0, loss = 0 } = world;
  const wrong = stream(world, seed, 1 - settings.controlShare, conversations, (experiment) => {
    const { saving, successChange: change } = compare(experiment, settings);
    return (
      (!!saving && (saving.low > saved || saving.high < saved)) ||
      (!!change && (change.low > -loss || change.high < -loss))
    );
  });
  return wrong !== undefined;
}

/** When the control group first showed a saving. */
export function firstShown(world: World, seed: number, conversations: number): Progress | undefined {
  return stream(
    world,
    seed,
    1 - settings.controlShare,
    conversations,
    (experiment) => (compare(experiment, settings).saving?.low ?? 0) > 0,
  );
}

/** A trial's first decision. The control group takes no part in it, but its conversations and tasks are counted. */
export function trialOutcome(world: World, seed: number, conversations: number): Progress & { action: string } {
  const inTrial = 1 - settings.controlShare;
  let action = 'wait';
  const end = stream(world, seed, 0.5, conversations * inTrial, (trusted) => {
    action = assessTrial([{ trusted }], settings).action;
    return action !== 'wait';
  });
  return {
    action,
    tasks: (end?.tasks ?? Infinity) / inTrial,
    conversations: (end?.conversations ?? Infinity) / inTrial,
  };
}

export function overSeeds<Result>(seeds: number, run: (seed: number) => Result): Result[] {
  return Array.from({ length: seeds }, (_, index) => run(index + 1));
}

export function shareOf<Result>(results: readonly Result[], holds: (result: Result) => boolean): number {
  return results.filter(holds).length / results.length;
}
