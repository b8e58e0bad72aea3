import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { plural } from '@economizer/format/plural';
import { count, percent } from '@economizer/format/figures';
import { promptTokens } from '@economizer/pricing/usage';
import { normalised } from '@economizer/minify/syntax/text';
import { selected } from '@economizer/minify/view/transforms';
import { modelConfigOf } from '@economizer/models/config';
import { costLine, solve, type Solved, type SolveOptions } from '@economizer/solve/solve';
import { type JsonOption, report } from '../terminal/report';
import { shownChanges } from './patch';

export async function solveIssue(options: SolveOptions & JsonOption & { issue: string }): Promise<void> {
  selected(options);
  const config = modelConfigOf(process.env);
  if (!config) throw new Error('Set ECONOMIZER_MODEL to the model that is to solve the issue.');
  const solved = await solve(readIssue(options.issue), process.cwd(), config, options);
  report(options, solved, () => `${shownChanges(solved)}\n\n${summaryOf(solved)}`);
}

function readIssue(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const bytes = stats && !stats.isDirectory() ? readFileSync(path) : Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const issue = normalised(bytes.toString()).trim();
  if (!issue) throw new Error(`${path} is missing or empty. Describe the issue in a file of that name.`);
  return issue;
}

function summaryOf({ source: { files, before, after }, attempts, tokens, costUsd }: Solved): string {
  return [
    `Source: ${plural(files, 'file')}, ${count(before)} tokens before minifying and ${count(after)} after (${percent(before && 1 - after / before)} fewer).`,
    `Billed: ${count(promptTokens(tokens))} input and ${count(tokens.output)} output tokens, in ${plural(attempts, 'attempt')}. ${costLine(costUsd)}`,
  ].join('\n');
}
