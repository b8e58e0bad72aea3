import type { Digest, Turn } from '@economizer/contracts/digest';
import { promptSize } from '@economizer/pricing/usage';
import { isMainRequest } from '@economizer/simulation/cache';
import { digestOf } from '@economizer/traces/digest/digest';
import { readHistory } from '@economizer/traces/history/history';
import { fleet } from '../../test/ledger/tasks';
import { turnGrowing } from './script';
import { seeded } from './seeded';
import type { ScriptedConversation, ScriptedTurn } from './workload';

const seed = 1;
/** A conversation is long if its context would pass this with nothing compacted. */
const longTokens = 200_000;
/** About what either agent sends first in an empty repository. */
const barePrefix = 11_500;
/** Every cache is cold by then, so a longer pause changes no bill. */
const longestSeconds = 7_200;

/** The conversations that an agent has recorded below a folder, in the order of their ids, each with its tasks in order. */
function conversationsIn(folder: string): Digest[][] {
  const tasks = readHistory([folder], {}).repos.flatMap((repo) => repo.tasks.map((part) => digestOf(part, fleet)));
  const ids = [...new Set(tasks.map(({ conversation }) => conversation))].sort();
  return ids.map((id) => tasks.filter(({ conversation }) => conversation === id).sort((a, b) => a.prompt - b.prompt));
}

/** What a request added to the context. A recorded compaction is left out, since the agent makes its own. */
function growthOf(turn: Turn, next: Turn | undefined): number {
  return next ? Math.max(0, Math.round(promptSize(next) - promptSize(turn))) : turn.usage.output;
}

/** The main thread's numbers: each request's time, output and growth, and where the person gave a prompt. */
function shapeOf(recorded: readonly Digest[]): ScriptedConversation {
  const byTask = recorded.map(({ turns }) => turns.filter(isMainRequest)).filter(({ length }) => length > 0);
  const all = byTask.flat();
  const scripted = (turn: Turn, isAnswer: boolean): ScriptedTurn => {
    const at = all.indexOf(turn);
    const waitedMs = (turn.at ?? 0) - (all[at - 1]?.at ?? 0);
    const timed = { seconds: Math.min(longestSeconds, Math.max(0, waitedMs / 1000)), output: turn.usage.output };
    const growth = growthOf(turn, all[at + 1]);
    // An answer stands for the next prompt's text too.
    return isAnswer ? { ...timed, kept: growth, calls: [] } : turnGrowing(growth, timed);
  };
  return {
    instructionTokens: Math.max(0, (all[0] ? promptSize(all[0]) : 0) - barePrefix),
    tasks: byTask.map((turns) => ({
      pauseSeconds: 0,
      turns: turns.map((turn) => scripted(turn, turn === turns.at(-1))),
    })),
  };
}

function isLong(recorded: readonly Digest[]): boolean {
  const all = recorded.flatMap(({ turns }) => turns.filter(isMainRequest));
  const size = all.reduce((sum, turn, at) => sum + growthOf(turn, all[at + 1]), all[0] ? promptSize(all[0]) : 0);
  return size > longTokens;
}

/** Every long conversation is as likely to be drawn as any other. */
export function drawLong(folder: string, count: number): ScriptedConversation[] {
  return seeded(seed).drawn(conversationsIn(folder).filter(isLong), count).map(shapeOf);
}
