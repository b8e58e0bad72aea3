import type { Learner, LearnerName } from '@economizer/contracts/learner';
import { subjects } from '@economizer/contracts/subjects';
import type { Progress } from '@economizer/policy/advance';

// How a learner's work is stored: a document for each repository, and its pages on a shelf beside.

/** One reading of a stream from its first event. A rebuild, or new rules, start another. */
export interface Pass {
  /** The learner's. */
  version: number;
  /** The number of the `rebuild-requested` event that started it, or 0. */
  rebuild: number;
  /** The pass of the learner that this one follows. */
  upstream?: string;
}

export function nameOfPass({ version, rebuild, upstream }: Pass): string {
  return `${version}.${rebuild}${upstream ? `+${upstream}` : ''}`;
}

/** The version of the learner that made a pass of this name. */
export const versionOfPass = (name: string): number => parseInt(name);

/** What others may read of a learner's work on a repository. It stays as it was until a new pass has caught up. */
export interface Published<Section = unknown> {
  position: number;
  pass: string;
  section: Section;
}

/** A document's value, and the message that announces it. */
export interface Standing<Section = unknown> {
  pass: Pass;
  /** How far `pass` has read. */
  position: number;
  /** The last event at which it handed something on. */
  handedAt: number;
  /** Whether questions wait for the model. */
  asking: boolean;
  published?: Published<Section>;
  /** Earlier passes, whose pages go once this one is published. They may hold erased data. */
  outdated?: string[];
}

export interface Announced<Section = unknown> {
  repo: string;
  revision: number;
  standing: Standing<Section>;
}

export type Detail<State = unknown> = Progress<State>;

export interface Page<Content = unknown> {
  /** The last event that has written to it. */
  position: number;
  content: Content;
}

export const stateShelf = (name: LearnerName): string => `state:${name}`;
export const pageShelf = (name: LearnerName): string => `pages:${name}`;
export const learnedSubject = (name: LearnerName): string => subjects.internal(`learned.${name}`);

/** No repository's name holds a control character. */
export const pageKey = (repo: string, pass: string, page = ''): string => `${repo}\n${pass}\n${page}`;

const numbered = (kind: string, seq: number, eventsPerPage: number): string =>
  `${kind}${String(Math.floor(seq / eventsPerPage)).padStart(9, '0')}`;

/** The pages that every learner has, whose content is a list. Each addition writes its page anew, and what is handed on is large. */
export const listPages = {
  reasons: '@reasons/',
  reasonsAt: (seq: number): string => numbered(listPages.reasons, seq, 1_000),
  handedAt: (seq: number): string => numbered('@handed/', seq, 32),
};

export function foldOf(learner: Learner, page: string): (content: unknown, entry: unknown) => unknown {
  if (!page.startsWith('@')) return (content, entry) => learner.fold?.(content, entry);
  return (content = [], entry) => {
    (content as unknown[]).push(entry);
    return content;
  };
}
