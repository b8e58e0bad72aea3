import type { TextTable } from '@economizer/format/text-table';
import { numberedTitle, type PlanItem } from '@economizer/ledger/plan/wording';
import { table } from './report';
import { paint, printable } from './text';

export interface Figure {
  label: string;
  value: string;
  detail: string;
}

/** A part of a report, as plain text. */
export type Section = { title: string; note?: string } & (
  TextTable | { items: { text: string; detail?: string }[] } | { steps: PlanItem[] } | { figures: Figure[] }
);

const widestText = 110;

/** Breaks text at spaces, and indents every line after the first. */
export function wrapped(text: string, indent: number): string {
  const width = Math.max(30, Math.min(process.stdout.isTTY ? process.stdout.columns : Infinity, widestText) - indent);
  const lines =
    printable(text)
      .replace(/\s+/g, ' ')
      .match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.join(`\n${' '.repeat(indent)}`);
}

const widthOf = (cells: string[]): number => Math.max(...cells.map(({ length }) => length));

function stepLines(items: PlanItem[]): string[] {
  const steps = items.map((item) => ({ ...item, title: numberedTitle(item) }));
  const [titles, amounts] = [widthOf(steps.map(({ title }) => title)), widthOf(steps.map(({ amount }) => amount))];
  return steps.flatMap(({ title, amount, basis, figures, text, command }) => [
    `${paint('bold', `${title.padEnd(titles)}  ${amount.padStart(amounts)}`)}  ${basis ? `${basis}: ` : ''}${figures}`,
    `   ${paint('dim', wrapped(text, 3))}`,
    ...(command ? [`   ${paint('green', `$ ${printable(command)}`)}`] : []),
  ]);
}

function bodyOf(section: Section): string[] {
  if ('steps' in section) return stepLines(section.steps);
  if ('figures' in section) {
    const width = widthOf(section.figures.map(({ value }) => value));
    return section.figures.map(
      ({ label, value, detail }) =>
        `  ${label.padEnd(22)}${paint('bold', value.padStart(width))}  ${paint('dim', detail)}`,
    );
  }
  if ('items' in section) {
    return section.items.flatMap(({ text, detail }) => [
      `- ${wrapped(text, 2)}`,
      ...(detail ? [`  ${paint('dim', wrapped(detail, 2))}`] : []),
    ]);
  }
  const { header, rows, endsInProse } = section;
  if (!endsInProse) return [table(header, rows)];
  return table(header.slice(0, -1), rows)
    .split('\n')
    .flatMap((line, index) =>
      index === 0 ? line : [line, `   ${paint('dim', wrapped(rows[index - 1]?.at(-1) ?? '', 3))}`],
    );
}

export function renderSections(sections: readonly Section[]): string {
  return sections
    .map((section) => {
      const note = section.note ? [paint('dim', wrapped(section.note, 0))] : [];
      return [paint(['bold', 'cyan'], section.title), ...bodyOf(section), ...note].join('\n');
    })
    .join('\n\n');
}
