// Writes workload.json from the corpus:  npx tsx bench/billing/draw.ts
import { writeFileSync } from 'node:fs';
import type { Digest, Step } from '@economizer/contracts/digest';
import { promptSize } from '@economizer/pricing/usage';
import { corpusTasks } from '../../test/ledger/corpus';
import { seeded } from './seeded';
import { type CallShape, type ConversationShape, type TurnShape, type Workload, workloadFile } from './workload';

const seed = 1;
const conversations = 20;
const mostPrompts = 3;
/** Log-normal, and an assumption, since the corpus has no people: 27% last over 5 minutes, and 1% over an hour. */
const pause = { medianSeconds: 120, sigma: 1.5 };

const { random, drawn } = seeded(seed);
const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

function kindOf({ kind, status, exitCode }: Step): CallShape[0] {
  if (status !== 'ok') return exitCode === 127 ? 'missing' : 'failed';
  return kind === 'read' || kind === 'edit' ? kind : 'search';
}

/** What the next prompt gained beyond a turn's own output is shared out among its calls, by their output's length. */
function turnsOf({ turns, steps, startedAt }: Digest): TurnShape[] {
  return turns.map((turn, at) => {
    const seconds = Math.round(((turn.at ?? 0) - (turns[at - 1]?.at ?? startedAt ?? 0)) / 1000);
    const next = turns[at + 1];
    if (!next) return [seconds, turn.usage.output];
    const own = steps.filter((step) => step.turn === at);
    const reads = own.filter(({ kind }) => kind === 'read').length;
    const gained = Math.max(0, promptSize(next) - promptSize(turn) - turn.usage.output);
    const perChar = gained / (turn.readChars + turn.otherChars || 1);
    const calls = own.map((step): CallShape => {
      const chars = step.kind === 'read' ? turn.readChars / reads : turn.otherChars / (own.length - reads);
      return [kindOf(step), Math.round(chars * perChar)];
    });
    // A turn without a call would end the task.
    return [seconds, turn.usage.output, ...(calls.length > 0 ? calls : [['search', gained] as CallShape])];
  });
}

function shapeOf(task: Digest): ConversationShape {
  const turns = turnsOf(task);
  const within = Array.from({ length: Math.max(0, turns.length - 2) }, (_, at) => at + 1);
  const starts = [0, ...drawn(within, Math.floor(random() * mostPrompts)).sort((a, b) => a - b)];
  const prompts = starts.map((turn): [number, number] => [
    turn,
    Math.round(pause.medianSeconds * Math.exp(pause.sigma * normal())),
  ]);
  return { prompts, turns };
}

const agents: (keyof Workload)[] = ['claude-code', 'codex'];
const lists = agents.map((agent) => {
  const lines = drawn(corpusTasks(agent), conversations).map((task) => JSON.stringify(shapeOf(task)));
  return `"${agent}": [\n${lines.join(',\n')}\n]`;
});
writeFileSync(workloadFile, `{\n${lists.join(',\n')}\n}\n`);
