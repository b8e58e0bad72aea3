import { hashOf } from '@economizer/contracts/hash';
import type { Detector } from '@economizer/contracts/skills';
import type { Fact } from '../fact';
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
  bare?: true;
}

/** A mined fact is our own sentence around pieces of commands, so nothing that a command printed can be in it. */
export function factOf(draft: Draft): Fact | undefined {
  const { topic, quotes, detector, bare } = draft;
  if (!quotes.every((quote) => quote.split(' ').every(isPlainWord))) return undefined;
  return {
    id: hashOf(topic, detector).slice(0, 12),
    topic: hashOf(topic).slice(0, 12),
    text: draft.say(...quotes.map((quote) => `\`${quote}\``)),
    detector,
    source: 'miner',
    ...(bare && { bare }),
    holds: holdsOf(quotes.join(' ')),
  };
}
