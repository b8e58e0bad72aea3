import type { Answer } from '@economizer/contracts/api/route';
import type { getPlan, Plan, PlanStep, Saving } from '@economizer/contracts/api/plan';
import { percent } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import type { TextTable } from '@economizer/format/text-table';
import { estimateNote } from '../reports/estimated';

/** One thing to do, in words that the terminal, the page and the dashboard share. Backticks enclose code. */
export interface PlanItem {
  /** Of a lever's step. */
  number?: number;
  title: string;
  amount: string;
  basis?: 'computed' | 'estimated' | 'upper bound';
  /** What stands beside the amount. */
  figures: string;
  text: string;
  command?: string;
  /** What the command does, for a button. */
  setting?: PlanStep['setting'];
  trial?: string;
}

export const numberedTitle = ({ number, title }: PlanItem): string => (number ? `${number}. ${title}` : title);

export interface PlanSection {
  title: string;
  steps: PlanItem[];
  note?: string;
}

function figuresOf({ share, pessimisticUsd, monthlyUsd }: Saving, basis: PlanStep['basis']): string {
  return [
    `${percent(share)} of the bill`,
    basis === 'estimated' && `pessimistic ${dollars(pessimisticUsd)}`,
    monthlyUsd !== null && `${dollars(monthlyUsd)} a month`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function itemOf(step: PlanStep, number?: number): PlanItem {
  const { title, usd, basis, summary, risk, command, setting } = step;
  const text = `${summary} Risk: ${risk}.${setting ? '' : ' It is on by default.'}`;
  return { number, title, amount: dollars(usd), basis, figures: figuresOf(step, basis), text, command, setting };
}

function stepsOf({ costUsd, steps, lean, againstDefaults: left, lastMonth }: Plan): PlanSection {
  const title = 'The plan';
  if (costUsd === null) return { title, steps: [], note: 'No price is known for these models, so there is none.' };
  if (steps.length === 0) return { title, steps: [], note: 'No lever is left that would have saved money here.' };
  const items = steps.map((step, index) => itemOf(step, index + 1));
  if (lean) items.push(itemOf(lean));
  if (lean && left) {
    items.push({
      title: "Left against today's defaults",
      amount: dollars(left.usd),
      basis: lean.basis,
      figures: figuresOf(left, lean.basis),
      text: `The figure to go by: the agents' present defaults would have saved ${dollars(left.savedByDefaultsUsd)} of this history by themselves. It is at the recorded models' prices; cheaper cache reads leave less.`,
    });
  }
  const notes = [
    steps.length > 1 && 'The steps are simulated together, so no dollar counts twice.',
    steps.some(({ basis }) => basis === 'estimated') && estimateNote,
    lastMonth && `The month is ${lastMonth.from} to ${lastMonth.to}, when ${dollars(lastMonth.costUsd)} was spent.`,
  ];
  return { title, steps: items, note: notes.filter(Boolean).join(' ') };
}

export function describePlan(plan: Plan): PlanSection[] {
  const shareOf = (usd: number): string => `${percent(usd / (plan.costUsd ?? 0))} of the bill`;
  const others: PlanSection[] = [
    {
      title: 'What only you can change',
      steps: [
        ...plan.tiers.map(({ title, usd, basis, remedy }) => {
          const figures = `${shareOf(usd)}, beyond the standard price`;
          return { title, amount: dollars(usd), basis, figures, text: remedy };
        }),
        ...plan.advice.map(({ text, usd }): PlanItem => {
          return { title: 'Your own setting', amount: dollars(usd), basis: 'computed', figures: shareOf(usd), text };
        }),
      ],
    },
    {
      title: 'Worth a trial',
      steps: plan.trials.map(({ lever, title, summary, stakeUsd, command }) => {
        const figures = 'the spend at stake, not a saving';
        return { title, amount: dollars(stakeUsd), figures, text: summary, command, trial: lever };
      }),
      note: 'No saving is projected, since a cheaper setting can need more turns or solve less. A trial measures both.',
    },
  ];
  return [stepsOf(plan), ...others.filter(({ steps }) => steps.length > 0)];
}

export function describeRepositories(repositories: Answer<typeof getPlan>['repositories']): TextTable {
  return {
    title: 'All of lean, by repository',
    header: ['Repository', 'Estimated', 'Share', 'Pessimistic', 'A month', 'Steps'],
    rows: repositories.map(({ repo, usd, share, pessimisticUsd, monthlyUsd, levers }) => [
      repo,
      dollars(usd),
      percent(share),
      dollars(pessimisticUsd),
      dollars(monthlyUsd),
      levers.join(', '),
    ]),
  };
}
