import { hash } from 'node:crypto';

/** 96 bits of SHA-256 over the JSON of the values, as hex: short enough to read, long enough never to collide. */
export function hashOf(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values)).slice(0, 24);
}

/** The same for live capture and a later import, so that both are one task. Telemetry numbers its prompts apart. */
export function taskIdOf(task: { agent: string; conversation: string; prompt: number; source?: string }): string {
  return hashOf(task.agent, task.conversation, task.prompt, ...(task.source === 'telemetry' ? [task.source] : []));
}

/** Names a commit by its author and the time of writing, which a rebase or an amendment leaves as they are. */
export function authorshipIdOf(email: string, authoredAt: number): string {
  return hashOf(email.toLowerCase(), Math.floor(authoredAt / 1_000));
}
