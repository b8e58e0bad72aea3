import { rules } from '@secretlint/secretlint-rule-preset-recommend';

type Range = readonly [start: number, end: number];
type Rule = (typeof rules)[number];

let found: Range[] = [];

const context = {
  createTranslator: () => () => ({}),
  report: ({ range }: { range: Range }) => found.push(range),
} as unknown as Parameters<Rule['create']>[0];

// The rules are driven directly. Secretlint's own runner is asynchronous, and its filter rule would let a
// `secretlint-disable` comment in the scanned text turn the scan off.
const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith('-filter-comments'))
  .map((rule) => rule.create(context, {}));

/** Where secretlint's recommended rules see a secret, from first to last. */
export function secretRanges(content: string): Range[] {
  found = [];
  const source = { content, ext: '', filePath: '' } as Parameters<NonNullable<(typeof scanners)[number]['file']>>[0];
  for (const scanner of scanners) void scanner.file?.(source);
  return found.sort(([a], [b]) => a - b);
}
