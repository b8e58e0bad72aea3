import type { Fact } from '../fact';

/** The share of their words that two wordings of one fact have in common. */
const sharedWords = 0.7;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

export function codeSpansOf(text: string): string[] {
  return Array.from(text.matchAll(/`([^`]+)`/g), ([, span = '']) => span);
}

function overlap(a: readonly string[], b: readonly string[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 0 : (new Set(a).size + new Set(b).size - all) / all;
}

/** A model seldom words a fact the same way twice. Two are one if they name the same commands, or share their test. */
export function isSameFact(a: Fact, b: Fact): boolean {
  if (a.id === b.id) return true;
  if (a.source === 'miner' && b.source === 'miner') return false;
  if (JSON.stringify(a.detector.confirm) === JSON.stringify(b.detector.confirm)) return true;
  const [ours, theirs] = [codeSpansOf(a.text), codeSpansOf(b.text)];
  if (ours.length > 0 && theirs.length > 0) return overlap(ours, theirs) === 1;
  return overlap(wordsOf(a.text), wordsOf(b.text)) >= sharedWords;
}
