import type { Options, SourceFile, TokenReport, Transform } from '../api';
import { syntaxOf } from './minify';
import { withShortNames } from './names';
import { render } from './render';
import { tokenCounter } from './tokenizer';
import { selected, transformNames } from './transforms';

export async function tokenReport(file: SourceFile, options: Options = {}): Promise<TokenReport> {
  const selection = selected(options);
  const [count, syntax] = await Promise.all([tokenCounter(), syntaxOf(file)]);
  const before = count(file.text);
  const report: TokenReport = { before, after: before, transforms: [] };
  const applied = new Set<Transform>();
  for (const transform of transformNames.filter((name) => selection.has(name))) {
    let after = before;
    if (typeof syntax !== 'string') {
      const { views, table } = await withShortNames([render(syntax, applied.add(transform))], applied);
      after = views.reduce((sum, view) => sum + count(view.text), count(table));
    }
    report.transforms.push({ transform, saved: report.after - after });
    report.after = after;
  }
  return report;
}

export function sumOfReports(reports: readonly TokenReport[]): TokenReport {
  const saved = new Map<Transform, number>();
  for (const each of reports.flatMap((report) => report.transforms))
    saved.set(each.transform, (saved.get(each.transform) ?? 0) + each.saved);
  return {
    before: reports.reduce((sum, report) => sum + report.before, 0),
    after: reports.reduce((sum, report) => sum + report.after, 0),
    transforms: [...saved].map(([transform, tokens]) => ({ transform, saved: tokens })),
  };
}
