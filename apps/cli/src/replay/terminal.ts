import { renderSections, wrapped } from '../terminal/sections';
import { paint } from '../terminal/text';
import { documentOf } from './document';
import type { ReplayResult } from '@economizer/replay/result';

const reposShown = 12;

const nextSteps: [command: string, purpose: string][] = [
  ['economizer serve', "start the service, which the plan's commands need"],
  ['economizer import', 'teach it your history'],
  ['economizer install AGENT', 'let your agent use what it learns'],
];

export function renderTerminal(result: ReplayResult): string {
  const { summary, spent, plan, details } = documentOf(result, reposShown);
  return [
    `${wrapped(summary, 0)}\n${spent.label} ${paint('bold', spent.value)} ${spent.detail}`,
    renderSections([...plan, ...details]),
    [
      paint(['bold', 'cyan'], 'Next'),
      ...nextSteps.map(([command, purpose]) => `  ${command.padEnd(27)}${paint('dim', purpose)}`),
    ].join('\n'),
  ].join('\n\n');
}
