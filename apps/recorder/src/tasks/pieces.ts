import { type Grant, hasRole } from '@economizer/contracts/access';
import type { Actor } from '@economizer/contracts/digest';
import { hashOf } from '@economizer/contracts/hash';
import type { TracePart } from '@economizer/contracts/trace';
import type { RawRecord } from '@economizer/platform/ports';

// The raw pieces of a task, and how they are stored.

export interface SentPart {
  part: TracePart;
  actor: Actor;
  /** An admin may correct anybody's task. */
  admin: boolean;
  /** The ids of its requests that count for another task. */
  copies?: string[];
}

export interface ReportedOutcome {
  success: boolean;
  /** The patterns of the token that reported it. */
  repos: string[];
  /** From a pull request's job, which has no say on a trusted actor's task. */
  unreviewed?: boolean;
  at: number;
}

export type Piece = SentPart | ReportedOutcome;

export function sentPart(part: TracePart, grant: Grant): SentPart {
  const { actor: id, trusted, unreviewed, team } = grant;
  return {
    part,
    actor: { id, trusted, ...(unreviewed && { unreviewed }), ...(team && { team }) },
    admin: hasRole(grant, 'admin'),
  };
}

export function isWhole({ from, end }: TracePart): boolean {
  return from === 0 && end !== undefined;
}

/** The same for a part that is sent again, and different for any other. */
export function idOfPart(repo: string, { part, actor }: SentPart): string {
  return `${actor.id}/${part.from}+${part.events.length}${part.end ? '.' : ''}/${hashOf(repo, part.capture)}`;
}

/** The same for the ids of all parts of one capture. */
export function captureIn(id: string): string {
  return id.slice(id.lastIndexOf('/'));
}

export function recordOfPart(task: string, repo: string, sent: SentPart, at: number): RawRecord {
  const { part, actor } = sent;
  const final = part.end !== undefined || part.success !== undefined;
  return {
    task,
    id: idOfPart(repo, sent),
    repo,
    actor: actor.id,
    at,
    final,
    open: !isWhole(part) || part.task.source === 'telemetry',
    body: JSON.stringify(sent),
  };
}

export function recordOfOutcome(task: string, actor: string, outcome: ReportedOutcome): RawRecord {
  return {
    task,
    id: `${actor}/verdict`,
    actor,
    at: outcome.at,
    final: true,
    open: true,
    body: JSON.stringify(outcome),
  };
}

export function pieceOf({ body }: RawRecord): Piece {
  return JSON.parse(body) as Piece;
}
