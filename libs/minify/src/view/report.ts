import type { Minified, Names, Options, SourceFile, TokenReport, Transform } from '../api';
import { at, type Syntax } from '../syntax/tree';
import { minifyParsed, syntaxOf } from './minify';
import { withShortNames } from './names';
import { render } from './render';
import { cachedByLine, tokenCounter } from './tokenizer';
import { selected, type Selection, transformNames } from './transforms';

export async function tokenReport(file: SourceFile, options: Options = {}): Promise<TokenReport> {
  return reportOn(file, await syntaxOf(file), selected(options));
}

/** Minifies a file and reports on it, with one parse. */
export async function minifyWithReport(
  file: SourceFile,
  options: Options,
): Promise<Minified & Names & { tokens: TokenReport }> {
  const [syntax, selection] = [await syntaxOf(file), selected(options)];
  const { files, ...names } = await minifyParsed([file], [syntax], selection);
  return { ...at(files, 0), ...names, tokens: await reportOn(file, syntax, selection) };
}

async function reportOn(file: SourceFile, syntax: Syntax | string, selection: Selection): Promise<TokenReport> {
  const count = cachedByLine(await tokenCounter());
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
