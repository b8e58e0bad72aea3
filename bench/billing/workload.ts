import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Failed: the command exits 1. Missing: its program is not installed. */
export type CallShape = [kind: 'read' | 'search' | 'edit' | 'failed' | 'missing', resultTokens: number];
export type TurnShape = [seconds: number, outputTokens: number, ...calls: CallShape[]];

export interface ConversationShape {
  /** The last one makes no call. */
  turns: TurnShape[];
  /** Where a person works on it: they give a prompt before each of these turns, after so long a pause. */
  prompts: [turn: number, pauseSeconds: number][];
}

/** One request as it is played. Sizes are in tokens. */
export interface ScriptedTurn {
  /** Since the request before, or since the prompt. */
  seconds: number;
  /** What is billed as output, and the length of the reply that stays in the context. */
  output: number;
  kept: number;
  calls: CallShape[];
}

export interface ScriptedConversation {
  /** The length of the repository's instructions file, if it has one. */
  instructionTokens?: number;
  tasks: { pauseSeconds: number; turns: ScriptedTurn[] }[];
}

export type Workload = Record<'claude-code' | 'codex', ConversationShape[]>;
export type Variant = 'headless' | 'paused';

export const workloadFile = join(__dirname, 'workload.json');

export const readWorkload = (): Workload => JSON.parse(readFileSync(workloadFile, 'utf8')) as Workload;

/** Between one headless run's end and the next one's start. */
const queueSeconds = 10;

/** Each task ends with an answer as long as the recorded one. Reasoning is played as text: both are sent again. */
export function scripted({ turns: shapes, prompts }: ConversationShape, variant: Variant): ScriptedConversation {
  const turns = shapes.map(([seconds, output, ...calls]) => ({ seconds, output, kept: output, calls }));
  if (variant === 'headless') return { tasks: [{ pauseSeconds: queueSeconds, turns }] };
  const tasks = prompts.map(([from, pauseSeconds], at) => ({
    pauseSeconds,
    turns: [...turns.slice(from, prompts[at + 1]?.[0] ?? -1), ...turns.slice(-1)],
  }));
  return { tasks };
}
