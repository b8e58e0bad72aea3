import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '@economizer/format/shell';
import type { Driver } from '../../test/agents/suite/driver';
import type { Reply, ToolCall } from '../../test/harness/model/protocol';
import type { CallShape, TurnShape } from './workload';

/** Each is one token. */
const words = ['the', 'name', 'list', 'for', 'item', 'in', 'self', 'if', 'not', 'value', 'and', 'call'];
const wordsPerLine = 60;

function filler(tokens: number): string {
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

/**
 * What the model says in a turn, with the files that its calls need. It follows from the shape alone: the model reads
 * nothing that it is sent. Reasoning is played as text, since both are billed as output and sent again.
 */
export function replyTo([, output, ...calls]: TurnShape, driver: Driver, folder: string): Reply {
  mkdirSync(folder, { recursive: true });
  return {
    text: filler(output - calls.length * overhead.call),
    calls: calls.map((call, at) => callOf(driver, call, join(folder, `${at}.py`))),
  };
}
