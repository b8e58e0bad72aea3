import { table } from '../terminal/report';
import { paint, printable } from '../terminal/text';
import { documentOf, type Section } from './document';
import type { ReplayResult } from '@economizer/replay/result';

const reposShown = 12;
const widestText = 110;

const nextSteps: [command: string, purpose: string][] = [
  ['economizer serve', 'start the service'],
  ['economizer import', 'teach it your history'],
  ['economizer install AGENT', 'let your agent use what it learns'],
];

/** Breaks text at spaces, and indents every line after the first. */
function wrapped(text: string, indent: number): string {
  const width = Math.max(30, Math.min(process.stdout.isTTY ? process.stdout.columns : Infinity, widestText) - indent);
  const lines =
    printable(text)
      .replace(/\s+/g, ' ')
      .match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.join(`\n${' '.repeat(indent)}`);
}

function bodyOf(section: Section): string[] {
  if ('rows' in section) return [table(section.header, section.rows)];
  return section.items.flatMap(({ text, detail }) => [
    `- ${wrapped(text, 2)}`,
    ...(detail ? [`  ${paint('dim', wrapped(detail, 2))}`] : []),
  ]);
}

export function renderTerminal(result: ReplayResult): string {
  const { summary, figures, sections } = documentOf(result, reposShown);
  const heading = (title: string): string => paint(['bold', 'cyan'], title);
  const width = Math.max(...figures.map(({ value }) => value.length));
  return [
    [wrapped(summary, 0)],
    figures.map(
      ({ label, value, detail }) =>
        `  ${label.padEnd(22)}${paint('bold', value.padStart(width))}  ${paint('dim', detail)}`,
    ),
    ...sections.map((section) => [heading(section.title), ...bodyOf(section)]),
    [heading('Next'), ...nextSteps.map(([command, purpose]) => `  ${command.padEnd(27)}${paint('dim', purpose)}`)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
