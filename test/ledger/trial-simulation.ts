import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Digest } from '@economizer/contracts/digest';
import type { Evidence } from '@economizer/contracts/ledger';
import type { Enrolment } from '@economizer/experiments/enrolment';
import { compare } from '@economizer/experiments/statistics/compare';
import { addSums, type Totals } from '@economizer/experiments/statistics/experiment';
import { noTotals, totalsOf } from '@economizer/experiments/totals';
import { assessTrial } from '@economizer/experiments/trials/judge';
import { addToTrigger, type Trigger, triggerFor } from '@economizer/experiments/trials/trigger';
import { currentPrices } from '@economizer/pricing/finder';
import { pricingOf } from '@economizer/pricing/prices';
import { projectRoot } from '../harness/cli';
import { Comparisons, randomOf, settings } from './simulation';

// Seeded draws from recorded conversations and runs, counted and judged by the ledger's own code.

/** One conversation, priced once. */
export interface Priced {
  tasks: Totals[];
  whole: Totals;
  trigger?: Trigger;
}

export function priced(tasks: readonly Digest[], compactAt?: string, priceOf = currentPrices()): Priced {
  const trigger = triggerFor('compaction', compactAt);
  const whole = noTotals();
  const totals = tasks.map((task) => {
    if (trigger) addToTrigger(trigger, 'compaction', task, pricingOf(task, priceOf));
    return totalsOf(task, pricingOf(task, priceOf), undefined);
  });
  for (const each of totals) addSums(whole, each, 1);
  return { tasks: totals, whole, trigger };
}

const drawFrom = <Item>(items: readonly Item[], random: () => number): Item =>
  items[Math.floor(random() * items.length)]!;
const treatedShare = 1 - settings.controlShare;

/** Whether the control group ever shows an effect on cost, where the policy has none. It looks after each conversation's first and last task. */
export function everClaims(
  recorded: readonly Priced[],
  seed: number,
  { conversations, open = 1, outlierShare = 0 }: { conversations: number; open?: number; outlierShare?: number },
): boolean {
  const random = randomOf(seed);
  const comparisons = new Comparisons();
  // As a $200 run is among runs of 33 cents.
  const outlierUsd = (600 * recorded.reduce((sum, { whole }) => sum + whole.usd, 0)) / recorded.length;
  const going: { enrolment: Enrolment; tasks: readonly Totals[]; done: number }[] = [];
  for (let started = 0; started < conversations || going.length > 0;) {
    for (; going.length < open && started < conversations; started++) {
      const { tasks, whole } = drawFrom(recorded, random);
      const outlier = random() < outlierShare ? [{ ...noTotals(), tasks: 1, usd: outlierUsd }] : [];
      const enrolment = comparisons.enrol('interactive', random() < treatedShare, treatedShare);
      going.push({ enrolment, tasks: [...(open > 1 ? tasks : [whole]), ...outlier], done: 0 });
    }
    const at = Math.floor(random() * going.length);
    const next = going[at]!;
    comparisons.add(next.enrolment, next.tasks[next.done++]!);
    if (next.done === next.tasks.length) {
      going[at] = going.at(-1)!;
      going.pop();
    }
    const isLook = next.done === 1 || next.done === next.tasks.length;
    if (isLook && excludesZero(compare(comparisons.section.control, settings))) return true;
  }
  return false;
}

export const excludesZero = ({ saving }: Evidence): boolean => !!saving && (saving.low > 0 || saving.high < 0);

/** The same conversation without the lever and with it. */
export type Pair = [off: Priced, on: Priced];

/** How many conversations, the control group's included, until a trial's evidence first satisfies `isShown`. */
export function trialOf(pairs: readonly Pair[], seed: number, most: number, isShown: (evidence: Evidence) => boolean) {
  const random = randomOf(seed);
  const comparisons = new Comparisons();
  let evidence: Evidence | undefined;
  for (let conversations = 1; conversations <= most; conversations++) {
    if (random() >= treatedShare) continue;
    const treated = random() < 0.5;
    const { whole, trigger } = drawFrom(pairs, random)[+treated]!;
    const place = { id: 'trial', lever: 'compaction', treated, probability: 0.5, trigger };
    comparisons.add(comparisons.enrol('interactive', true, treatedShare, [place]), whole);
    evidence = compare(comparisons.section.trials[0]!.byActorGroup.trusted!, settings);
    if (isShown(evidence)) return { conversations, evidence };
  }
  return { conversations: Infinity, evidence };
}

/** The same tasks under many models are not part of the project: ECONOMIZER_OUTCOMES names the folder with them. */
const outcomesFile = join(
  process.env.ECONOMIZER_OUTCOMES ?? resolve(projectRoot, '..', 'shared', 'outcomes'),
  'outcomes.csv.xz',
);
export const hasOutcomes = existsSync(outcomesFile);
export const noOutcomes = 'set ECONOMIZER_OUTCOMES to the folder with outcomes.csv.xz';

export const modelChanges = {
  good: ['GPT-5.5', 'GPT-5.4'],
  dearer: ['claude-opus-4-8', 'claude-sonnet-4-6'],
  worse: ['claude-fable-5', 'claude-opus-4-8'],
} as const;

/** Each model's runs under OpenHands. One whose cost was not logged counts for success only. */
export function runsOf(models: readonly string[]): Totals[][] {
  const rows = execFileSync('xz', ['-dc', outcomesFile], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return models.map((name) =>
    rows
      .filter(([harness, model]) => harness === 'openhands' && model === name)
      .map(([, , , cost, resolved]) => {
        const usd = Number(cost);
        return {
          ...noTotals(),
          tasks: 1,
          unpricedTasks: +!cost,
          usd,
          reported: 1,
          solved: Number(resolved),
          reportedUsd: usd,
        };
      }),
  );
}

/** A trial's first decision, and after how many of its tasks. */
export function firstDecision(runs: readonly Totals[][], seed: number, most: number) {
  const random = randomOf(seed);
  const comparisons = new Comparisons();
  for (let tasks = 1; tasks <= most; tasks++) {
    const treated = random() < 0.5;
    comparisons.add(comparisons.enrol('headless', treated, 0.5), drawFrom(runs[+treated]!, random));
    const { action } = assessTrial([{ trusted: comparisons.section.control }], settings);
    if (action !== 'wait') return { action, tasks };
  }
  return { action: 'wait', tasks: Infinity };
}
