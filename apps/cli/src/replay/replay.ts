import { existsSync, statSync, writeFileSync } from 'node:fs';
import { ledgerSettingsSchema } from '@economizer/contracts/ledger';
import type { Preset, Settings } from '@economizer/contracts/settings';
import { presetSettings } from '@economizer/policy/settings';
import { fileProblemLines } from '../import/problems';
import { read } from '../import/read';
import { Progress } from '../terminal/progress';
import { type JsonOption, report } from '../terminal/report';
import { printable } from '../terminal/text';
import { readCatalogs } from './catalog';
import { readJsonFile } from './json-file';
import { replayAll } from '@economizer/replay/replay';
import { renderPage } from './page';
import type { ReplayResult } from '@economizer/replay/result';
import { renderTerminal } from './terminal';

export interface ReplayOptions extends JsonOption {
  labels?: string;
  preset: Preset;
  catalog?: string;
  prices?: string;
  repo?: string;
  html?: string;
}

const problemsShown = 10;

const noHistory =
  'No history was found where Claude Code, Codex, Copilot CLI, Gemini CLI, OpenCode and pi keep theirs.\n' +
  'Run one of them first, or name transcripts: `economizer replay PATH`.\n' +
  'To look around with made-up data, run `economizer demo`.';

export function replay(paths: string[], options: ReplayOptions): void {
  const settings = settingsOf(options);
  const { repos, skipped, warnings } = read(paths, options);
  const problems = fileProblemLines({ skipped, warnings });
  process.stderr.write(problems.slice(0, problemsShown).join(''));
  if (problems.length > problemsShown)
    process.stderr.write(`… and ${problems.length - problemsShown} more; --json lists all.\n`);
  if (repos.length === 0) throw new Error(paths.length > 0 ? 'No task to replay was found there.' : noHistory);
  if (!paths.every(existsSync)) process.exitCode = 1;

  const tasks = repos.flatMap((each) => each.tasks);
  const catalogs = options.catalog === undefined ? new Map() : readCatalogs(options.catalog, tasks);
  const bar = new Progress('Replaying', tasks.length);
  const replayed = replayAll(repos, { settings, catalogs }, () => bar.advance());
  bar.clear();

  const result: ReplayResult = {
    ...replayed,
    catalog: options.catalog,
    prices: options.prices,
    skipped,
    warnings,
  };
  report(options, result, renderTerminal);
  if (options.html !== undefined) writePage(options.html, result);
}

function settingsOf({ preset, prices: file }: ReplayOptions): Settings {
  const settings = presetSettings(preset);
  if (file === undefined) return settings;
  const shape =
    '[{"model": "name*", "from": "2026-01-01", "perMillion": {"input": 5, "cacheRead": 0.5, "output": 25}}, …]';
  const prices = readJsonFile(file, shape, (value) => ledgerSettingsSchema.shape.prices.parse(value));
  return { ...settings, ledger: { ...settings.ledger, prices } };
}

function writePage(file: string, result: ReplayResult): void {
  // `--html runs/*.jsonl` would otherwise take the first transcript for the page's name, and overwrite it.
  if (existsSync(file) && !/\.html?$/i.test(file) && statSync(file).isFile()) {
    throw new Error(`${file} exists and is no page, so it was left alone. Give --html a name that ends in .html.`);
  }
  const page = renderPage(result);
  try {
    writeFileSync(file, page);
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw new Error(`${file} could not be written (${code}). Give --html a file in a folder that exists.`, {
      cause: error,
    });
  }
  process.stderr.write(`Wrote ${printable(file)}.\n`);
}
