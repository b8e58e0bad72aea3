import type { Digest } from '@economizer/contracts/digest';
import type { Detector, Hold } from '@economizer/contracts/skills';
import { conversationKeyOf } from '@economizer/learning/conversation-key';
import type { Findings } from './detectors/detect';

const editsKept = 20;

/** One line that an agent could be told, and the detector that tests it. */
export interface Fact {
  /** Derived from what it says, so that people's decisions about it survive a rebuild. */
  id: string;
  /** Facts about the same failure share a topic, and a policy holds one of them. */
  topic: string;
  text: string;
  detector: Detector;
  source: 'miner' | 'model';
  /** For a rule of one agent's harness. */
  agent?: string;
  /** It names a failure, but nothing to do instead. */
  noRemedy?: true;
  /** It may be about the environment rather than the repository, and so can be shared. */
  shareable?: 'missing-program' | 'other';
  /** Why its text needs a person's approval. */
  holds: Hold[];
}

/** The task that a piece of evidence comes from. */
export interface TaskOrigin {
  task: string;
  conversation: string;
  at: number;
  actor: string;
  trusted: boolean;
  agent: string;
  /** Empty where unknown. */
  environment: string;
  edits: string[];
  /** Imported history, older than the newest live task. */
  late: boolean;
}

export interface Evidence {
  origin: TaskOrigin;
  findings: Findings;
}

/** What the proposer hands to the evaluator. */
export interface Proposal {
  fact: Fact;
  /** From tasks before this event, oldest first. */
  earlier: Evidence[];
}

export function originOf(digest: Digest, recordedAt: number, late: boolean): TaskOrigin {
  return {
    task: digest.id,
    conversation: conversationKeyOf(digest),
    at: digest.startedAt ?? recordedAt,
    actor: digest.actor.id,
    trusted: digest.actor.trusted,
    agent: digest.agent,
    environment: digest.environment ?? '',
    edits: digest.editedFiles.slice(0, editsKept),
    late,
  };
}

/** An estimate, on the high side because code takes more tokens than prose. */
export function tokensOf(text: string): number {
  return Math.ceil(text.length / 3.5) + 2;
}
