import { hashOf } from '@economizer/contracts/hash';
import type { Detector } from '@economizer/contracts/skills';
import type { Fact } from '../fact';
import { fileEnding } from '../safety/hosts';
import { holdsOf, isPlainWord } from '../safety/screen';

/** A fact before it is put into words. */
export interface Draft {
  /** The failure that it is about. */
  topic: string[];
  /** Pieces of commands that the agent ran. The detector's `confirm` must check every one. */
  quotes: string[];
  /** Gets the quotes as code spans. */
  say(...quotes: string[]): string;
  detector: Detector;
  noRemedy?: true;
}

/** A relative path, or a script or target of the project's build tool. */
const ofProject = /(^|[ =:])[\w.-]+\/|=\.( |$)|\b(make|just|task|rake|npm|pnpm|yarn|bun|composer) \w/;

/** A fact can be about the environment only if it names no folder, file, script or target of the repository. */
function shareableAs({ topic: [kind, name = ''], quotes, detector }: Draft): Fact['shareable'] {
  const isFile = (word: string): boolean => fileEnding.test(word) && !/(^|=)\//.test(word);
  const isLocal =
    kind === 'folder' ||
    kind === 'absent' ||
    detector.confirm.some(({ folder = '.' }) => folder !== '.') ||
    quotes.some((quote) => ofProject.test(quote) || quote.split(' ').some(isFile));
  if (isLocal) return undefined;
  return kind === 'missing' && !name.includes(' ') ? 'missing-program' : 'other';
}

/** A mined fact is our own sentence around pieces of commands, so nothing that a command printed can be in it. */
export function factOf(draft: Draft): Fact | undefined {
  const { topic, quotes, detector, noRemedy } = draft;
  if (!quotes.every((quote) => quote.split(' ').every(isPlainWord))) return undefined;
  const shareable = shareableAs(draft);
  return {
    id: hashOf(topic, detector).slice(0, 12),
    topic: hashOf(topic).slice(0, 12),
    text: draft.say(...quotes.map((quote) => `\`${quote}\``)),
    detector,
    source: 'miner',
    ...(noRemedy && { noRemedy }),
    ...(shareable && { shareable }),
    holds: holdsOf(quotes.join(' ')),
  };
}
