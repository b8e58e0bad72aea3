import { diffArrays } from 'diff';
import { at } from '../syntax/tree';

export type Pair = [before: number, after: number];

/** Myers' diff takes time quadratic in the number of differences. Past this many, a range counts as rewritten. */
const maxDifferences = 2000;

/** How many elements two sequences share at their start, and of the rest at their end. */
export function sharedEnds(before: ArrayLike<string>, after: ArrayLike<string>): [head: number, tail: number] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [head, tail];
}

/** The indices of a longest common subsequence. */
export function common(before: string[], after: string[]): Pair[] {
  const [head, tail] = sharedEnds(before, after);
  const middle = (list: string[]): string[] => list.slice(head, list.length - tail);
  const pairs = Array.from({ length: head }, (_, index): Pair => [index, index]);
  let [from, to] = [head, head];
  for (const { count, added, removed } of diffArrays(middle(before), middle(after), {
    maxEditLength: maxDifferences,
  }) ?? [])
    if (added) to += count;
    else if (removed) from += count;
    else for (let step = 0; step < count; step++) pairs.push([from++, to++]);
  for (let step = tail; step > 0; step--) pairs.push([before.length - step, after.length - step]);
  return pairs;
}

export interface Sequence {
  keys: string[];
  /** How deep in the syntax tree the boundary before an element lies. */
  depth(index: number): number;
}

/**
 * A run that was inserted or deleted can often be placed in several ways: `@test / def g / pass` before `@test`, or
 * `def g / pass / @test` after it. This picks the way that cuts the tree least, so that what is hidden above the old
 * `@test` stays there.
 */
export function slide(pairs: Pair[], sequences: [Sequence, Sequence]): void {
  for (let next = 0; next <= pairs.length; next++) {
    const from = (side: 0 | 1): number => (pairs[next - 1]?.[side] ?? -1) + 1;
    const to = (side: 0 | 1): number => pairs[next]?.[side] ?? sequences[side].keys.length;
    if (from(0) < to(0) === from(1) < to(1)) continue;
    const side = from(0) < to(0) ? 0 : 1;
    const [start, end] = [from(side), to(side)];
    const sequence = sequences[side];
    const { keys } = sequence;
    const cost = (by: number): number => sequence.depth(start + by) + sequence.depth(end + by);
    let best = 0;
    for (let by = 1; pairs[next + by - 1]?.[side] === end + by - 1 && keys[start + by - 1] === keys[end + by - 1]; by++)
      if (cost(by) < cost(best)) best = by;
    for (let by = -1; pairs[next + by]?.[side] === start + by && keys[start + by] === keys[end + by]; by--)
      if (cost(by) < cost(best)) best = by;
    for (let by = 0; by < best; by++) at(pairs, next + by)[side] = start + by;
    for (let by = -1; by >= best; by--) at(pairs, next + by)[side] = end + by;
    next += Math.max(0, best);
  }
}

/** The stretches that lie between pairs, as the indices on each side. */
export function* between(pairs: Pair[], lengths: Pair): Generator<[number[], number[]]> {
  const range = (start: number, end: number): number[] =>
    Array.from({ length: end - start }, (_, step) => start + step);
  let previous: Pair = [-1, -1];
  for (const pair of [...pairs, lengths]) {
    if (pair[0] > previous[0] + 1 || pair[1] > previous[1] + 1)
      yield [range(previous[0] + 1, pair[0]), range(previous[1] + 1, pair[1])];
    previous = pair;
  }
}

export interface Line {
  texts: string[];
  /** Its leading keywords and the name after them, which tell what it declares. Empty if it starts otherwise. */
  head: string;
}

const minSimilarity = 0.4;
const maxComparisons = 40_000;

/** Pairs lines in order, so that their similarities add up to the most. */
export function similar(before: Line[], after: Line[]): Pair[] {
  if (before.length * after.length > maxComparisons) return [];
  const width = after.length + 1;
  const best = new Float64Array((before.length + 1) * width);
  const score = (row: number, column: number): number => at(best, row * width + column);
  for (let row = before.length - 1; row >= 0; row--)
    for (let column = after.length - 1; column >= 0; column--) {
      const [line, other] = [at(before, row), at(after, column)];
      const alike = similarity(line.texts, other.texts) + bonusForName(line, other);
      const paired = alike >= minSimilarity ? alike ** 2 + score(row + 1, column + 1) : 0;
      best[row * width + column] = Math.max(paired, score(row + 1, column), score(row, column + 1));
    }
  const pairs: Pair[] = [];
  for (let row = 0, column = 0; row < before.length && column < after.length;)
    if (score(row, column) === score(row + 1, column)) row++;
    else if (score(row, column) === score(row, column + 1)) column++;
    else pairs.push([row++, column++]);
  return pairs;
}

/** For lines that declare the same name, or open the same JSX tag. Any two short tags are alike by their brackets. */
function bonusForName({ head, texts }: Line, other: Line): number {
  if (head && head === other.head) return minSimilarity;
  return texts[0] === '<' && other.texts[0] === '<' && texts[1] === other.texts[1] ? 1 : 0;
}

/** Dice's coefficient, with each token weighed by its length up to a word's, so that punctuation counts for little. */
function similarity(before: string[], after: string[]): number {
  const weight = (word: string): number => Math.min(word.length, 8);
  const left = new Map<string, number>();
  let [shared, total] = [0, 0];
  for (const word of before) {
    left.set(word, (left.get(word) ?? 0) + 1);
    total += weight(word);
  }
  for (const word of after) {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    total += weight(word);
    if (count > 0) shared += 2 * weight(word);
  }
  return shared / total;
}
