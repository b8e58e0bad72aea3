import type { Learner, LearnerName } from '@economizer/contracts/learner';
import { subjects } from '@economizer/contracts/subjects';

// A projection is one learner's state for one repository. It is stored as one document, with its pages and its
// records in collections of their own. The field names are part of the storage format.

/** One run through a stream from its first event. A rebuild, a revision or a new learner version starts the next generation. */
export interface Generation {
  /** The learner's version. */
  version: number;
  /** The number of the `rebuild-requested` event that started it, or 0. */
  rebuild: number;
  /** The number of the event under which it reads the stream: see `Learner.isOutdatedBy`. */
  revised?: number;
  /** The name of the generation of the learner that this one follows. */
  upstream?: string;
}

export function generationName({ version, rebuild, revised, upstream }: Generation): string {
  return `${version}.${rebuild}${revised ? `.${revised}` : ''}${upstream ? `+${upstream}` : ''}`;
}

/** The learner version in a generation's name. */
export const versionOfGeneration = (name: string): number => parseInt(name);

/** The part of a projection that other services read. It stays as it is until a new generation has caught up. */
export interface Published<Section = unknown> {
  position: number;
  /** The name of the generation that published it. */
  pass: string;
  section: Section;
}

/** How far a projection has got. The learner's state is stored beside it, as the document's detail. */
export interface Checkpoint<Section = unknown> {
  /** The current generation. */
  pass: Generation;
  /** The last event that the current generation has read. */
  position: number;
  /** The last event at which the learner handed a value to its follower. */
  handedAt: number;
  /** Whether the learner has unanswered model requests. */
  asking: boolean;
  published?: Published<Section>;
  /** Earlier generations. Their pages and records may hold erased data, and are deleted once the current one is published. */
  outdated?: string[];
}

/** Published on the bus after each save. */
export interface CheckpointMessage<Section = unknown> {
  repo: string;
  revision: number;
  checkpoint: Checkpoint<Section>;
}

export interface Page<Content = unknown> {
  /** The last event that has written to it. */
  position: number;
  content: Content;
}

/**
 * Records are written before the checkpoint, so one may be ahead of it after a crash or beside a competing replica. It
 * therefore keeps every version that a reader at the checkpoint's position can need.
 */
export interface VersionedRecord {
  /** A position that the checkpoint has reached. Versions that only earlier readers would need are gone. */
  floor: number;
  /** Oldest first, each with the event that set it. */
  versions: { seq: number; value: unknown }[];
}

export const stateCollection = (name: LearnerName): string => `state:${name}`;
export const pageCollection = (name: LearnerName): string => `pages:${name}`;
export const recordCollection = (name: LearnerName): string => `records:${name}`;
export const learnedSubject = (name: LearnerName): string => subjects.internal(`learned.${name}`);

/** No repository's name holds a control character. */
export const pageKey = (repo: string, generation: string, page = ''): string => `${repo}\n${generation}\n${page}`;

const numbered = (kind: string, seq: number, eventsPerPage: number): string =>
  `${kind}${String(Math.floor(seq / eventsPerPage)).padStart(9, '0')}`;

/**
 * Every learner has these pages, each a list. An addition rewrites its whole page, so large entries get small pages.
 */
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
