import type { LeverInfo } from './lever';
import { levers } from './registry';

const modes = { default: 'on', paper: 'on' } as const;

/** The levers that are services of their own. They are switched and put on trial like any other. */
const serviceLevers: readonly LeverInfo[] = [
  {
    name: 'skills',
    title: 'Skills',
    summary: 'Tell the agent facts about the repository.',
    risk: 'a false fact',
    modes,
  },
  { name: 'tools', title: 'Tool pruning', summary: 'Mask tools that go unused.', risk: 'a missing tool', modes },
  { name: 'loops', title: 'Loop guard', summary: 'Redirect and stop failure loops.', risk: 'a stopped run', modes },
];

export const allLevers: readonly LeverInfo[] = [...serviceLevers, ...levers];

export function infoOf(name: string): LeverInfo | undefined {
  return allLevers.find((lever) => lever.name === name);
}

export function titleOf(name: string): string {
  return infoOf(name)?.title ?? name;
}
