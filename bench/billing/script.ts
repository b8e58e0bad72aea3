import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '@economizer/format/shell';
import type { Driver } from '../../test/agents/suite/driver';
import type { ModelRequest, Reply, ToolCall } from '../../test/harness/model/protocol';
import type { CallShape, ScriptedTurn } from './workload';

/** Each is one token. */
const words = ['the', 'name', 'list', 'for', 'item', 'in', 'self', 'if', 'not', 'value', 'and', 'call'];
const wordsPerLine = 60;

export function filler(tokens: number): string {
  const word = (at: number): string => `${words[at % words.length]}${(at + 1) % wordsPerLine === 0 ? '\n' : ' '}`;
  return Array.from({ length: Math.max(1, tokens) }, (_, at) => word(at))
    .join('')
    .trim();
}

/** About what a call and its result's wrapping add to the next prompt. The drawn sizes include both. */
const overhead = { call: 30, result: 10 };

function callOf(driver: Driver, [kind, tokens]: CallShape, path: string): ToolCall {
  const word = shellWord(path);
  if (kind === 'edit') return driver.write(path, 'done = True\n');
  if (kind === 'missing') return driver.shell(`absent-finder name ${word}`);
  if (kind === 'failed') return driver.shell(`cat ${word}`);
  writeFileSync(path, `${filler(tokens - overhead.result)}\n`);
  if (kind === 'search') return driver.shell(`grep the ${word}`);
  return driver.agent === 'claude-code' ? { name: 'Read', input: { file_path: path } } : driver.shell(`cat ${word}`);
}

/** What the model says in a turn, with the files that its calls need. It follows from the shape alone. */
export function replyTo({ kept, calls }: ScriptedTurn, driver: Driver, folder: string): Reply {
  mkdirSync(folder, { recursive: true });
  return {
    text: filler(kept - calls.length * overhead.call),
    calls: calls.map((call, at) => callOf(driver, call, join(folder, `${at}.py`))),
  };
}

/** The agents cut a longer result short. */
const longestResult = 5_000;
/** Anthropic looks only 20 blocks back for a cache entry. */
const mostCalls = 6;

/** A turn with calls that adds so many tokens to the context. What its calls cannot carry is played as text. */
export function turnGrowing(
  growth: number,
  { seconds, output }: Pick<ScriptedTurn, 'seconds' | 'output'>,
): ScriptedTurn {
  const results = Math.min(mostCalls * longestResult, Math.max(0, growth - output));
  const count = Math.max(1, Math.ceil(results / longestResult));
  const calls = Array.from({ length: count }, (): CallShape => ['search', Math.round(results / count)]);
  return { seconds, output, kept: growth - results, calls };
}

// What the script assumes of a compaction, from 152 real ones. The simulation has its own copy of these figures.
const compaction = { summary: 4_000, restart: 13_000, regrowth: 11_000 };

/** The summary is billed twice over, for the reasoning. */
export const summaryTurn: ScriptedTurn = {
  seconds: 0,
  output: 2 * compaction.summary,
  kept: compaction.summary,
  calls: [],
};

/** The one more request after a compaction. It also makes up for an agent that has kept less than real ones did. */
export function readingAgain(keptBeyondPrefix: number, next: ScriptedTurn): ScriptedTurn {
  const growth = compaction.regrowth + Math.max(0, compaction.restart - keptBeyondPrefix);
  return turnGrowing(growth, { seconds: 0, output: next.output });
}

export function asksForSummary({ body, messages }: ModelRequest): boolean {
  const { input } = body as { input?: { type?: string }[] };
  if (input) return input.at(-1)?.type === 'compaction_trigger';
  return messages.slice(-2).some(({ text }) => text.includes('create a detailed summary'));
}
