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

export interface TaskShape {
  pauseSeconds: number;
  turns: TurnShape[];
}

export type Workload = Record<'claude-code' | 'codex', ConversationShape[]>;
export type Variant = 'headless' | 'paused';

export const workloadFile = join(__dirname, 'workload.json');

export const readWorkload = (): Workload => JSON.parse(readFileSync(workloadFile, 'utf8')) as Workload;

/** Between one headless run's end and the next one's start. */
const queueSeconds = 10;

/** A conversation's tasks. Each ends with an answer as long as the recorded one. */
export function tasksOf({ turns, prompts }: ConversationShape, variant: Variant): TaskShape[] {
  if (variant === 'headless') return [{ pauseSeconds: queueSeconds, turns }];
  return prompts.map(([from, pauseSeconds], at) => ({
    pauseSeconds,
    turns: [...turns.slice(from, prompts[at + 1]?.[0] ?? -1), ...turns.slice(-1)],
  }));
}
