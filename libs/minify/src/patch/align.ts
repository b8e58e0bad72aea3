import { at, type Token } from '../syntax/tree';
import type { View } from '../view/render';
import type { Match } from './match';
import { between, common, type Line, type Pair, type Sequence, similar, slide } from './sequences';
import type { TokenLines } from './token-lines';

/** Maps old tokens and lines to new ones (`target`) and back (`source`). -1 means deleted, or new. */
export class Alignment {
  readonly target: Int32Array;
  readonly source: Int32Array;
  readonly targetLine: Int32Array;
  readonly sourceLine: Int32Array;
  /** For each old line, the new line that takes over its position in the file, even if it was deleted or moved. */
  readonly position: Int32Array;
  private declared?: Map<string, number>;
  private written?: Set<string>;

  constructor(
    readonly old: TokenLines,
    readonly edited: TokenLines,
    view: View,
    matches: Match[],
  ) {
    this.target = new Int32Array(old.tokens.length).fill(-1);
    this.source = new Int32Array(edited.tokens.length).fill(-1);
    this.targetLine = new Int32Array(old.lineCount).fill(-1);
    this.sourceLine = new Int32Array(edited.lineCount).fill(-1);
    const lines: [Sequence, Sequence] = [linesOf(old), linesOf(edited)];
    const lengths: Pair = [old.lineCount, edited.lineCount];
    const equal = this.untouchedLines(view, matches, lines);
    for (const [olds, news] of [...between(equal, lengths)]) {
      const pairs = common(
        olds.map((line) => at(lines[0].keys, line)),
        news.map((line) => at(lines[1].keys, line)),
      );
      for (const [from, to] of pairs) equal.push([at(olds, from), at(news, to)]);
    }
    slide(
      equal.sort((a, b) => a[0] - b[0]),
      lines,
    );
    for (const pair of equal) this.pairTokens(...pair);
    const moved = this.pairMoved(lines);
    for (const [olds, news] of between(equal, lengths))
      this.pairChanged(
        olds.filter((line) => !moved.has(line)),
        news.filter((line) => at(this.sourceLine, line) < 0),
      );
    let next = 0;
    this.position = this.targetLine.map((line, index) => {
      if (line < 0 || moved.has(index)) return next;
      next = line + 1;
      return line;
    });
  }

  /** The new line that declares what a deleted line declared, or -1. */
  redeclared(line: number): number {
    this.declared ??= this.newDeclarations();
    return this.declared.get(lineOf(this.old, line).head) ?? -1;
  }

  /** Whether the edit wrote this word anywhere that it did not stand. */
  wrote(word: string): boolean {
    this.written ??= new Set(
      this.edited.texts.filter((each, index) => this.old.texts[at(this.source, index)] !== each),
    );
    return this.written.has(word);
  }

  /** The first line of each declaration that the edit added, by its keywords and name. */
  private newDeclarations(): Map<string, number> {
    const lines = new Map<string, number>();
    for (const [line, source] of this.sourceLine.entries()) {
      const { head } = lineOf(this.edited, line);
      if (head && !lines.has(head) && (source < 0 || lineOf(this.old, source).head !== head)) lines.set(head, line);
    }
    return lines;
  }

  /** The lines outside the edits, which need no search. */
  private untouchedLines(view: View, matches: Match[], [before, after]: [Sequence, Sequence]): Pair[] {
    const { old, edited } = this;
    const lineAt = new Map(edited.lines.slice(0, -1).map((first, line) => [edited.token(first).start, line]));
    const pairs: Pair[] = [];
    let [passed, shift] = [0, 0];
    for (let line = 0; line < old.lineCount - 1; line++) {
      const start = at(view.starts, old.first(line));
      for (let match = matches[passed]; match && match.end <= start; match = matches[++passed])
        shift += match.replacement.length - (match.end - match.start);
      const other = lineAt.get(start + shift);
      const clear = at(view.ends, old.first(line + 1) - 1) <= (matches[passed]?.start ?? Infinity);
      if (clear && other !== undefined && before.keys[line] === after.keys[other]) pairs.push([line, other]);
    }
    return [...pairs, [old.lineCount - 1, edited.lineCount - 1]];
  }

  /** Pairs a deleted line with the one added line that equals it, so that its comments move with it. */
  private pairMoved([before, after]: [Sequence, Sequence]): Set<number> {
    const unique = (keys: string[], paired: Int32Array): Map<string, number> => {
      const lines = new Map<string, number>();
      for (const [line, key] of keys.entries()) if (at(paired, line) < 0) lines.set(key, lines.has(key) ? -1 : line);
      return lines;
    };
    const arrived = unique(after.keys, this.sourceLine);
    const moved = new Set<number>();
    for (const [key, line] of unique(before.keys, this.targetLine)) {
      const other = arrived.get(key) ?? -1;
      if (line < 0 || other < 0 || this.old.textsOn(line).length < 3) continue;
      this.pairTokens(line, other);
      moved.add(line);
    }
    return moved;
  }

  /** Lines that are alike share tokens. The rest pair up in order, so that comments keep their place. */
  private pairChanged(olds: number[], news: number[]): void {
    const pairs = similar(
      olds.map((line) => lineOf(this.old, line)),
      news.map((line) => lineOf(this.edited, line)),
    );
    for (const [from, to] of pairs) this.pairTokens(at(olds, from), at(news, to));
    for (const [gone, come] of between(pairs, [olds.length, news.length]))
      for (const [step, from] of gone.slice(0, come.length).entries()) {
        const [line, other] = [at(olds, from), at(news, at(come, step))];
        if (this.old.textsOn(line).length === this.edited.textsOn(other).length) this.pairTokens(line, other);
        else this.pairLines(line, other);
      }
  }

  private pairTokens(line: number, other: number): void {
    this.pairLines(line, other);
    const sequences: [Sequence, Sequence] = [tokensOn(this.old, line), tokensOn(this.edited, other)];
    const pairs = common(sequences[0].keys, sequences[1].keys);
    slide(pairs, sequences);
    const [oldFirst, newFirst] = [this.old.first(line), this.edited.first(other)];
    // A token that replaces one in the same role is paired with it, and so inherits its spacing.
    for (const [gone, come] of [...between(pairs, [sequences[0].keys.length, sequences[1].keys.length])]) {
      const swaps = gone.map((from, step): Pair => [from, come[step] ?? 0]);
      const alike = ([from, to]: Pair): boolean =>
        partOf(this.old.token(oldFirst + from)) === partOf(this.edited.token(newFirst + to));
      if (gone.length === come.length && swaps.every(alike)) for (const swap of swaps) pairs.push(swap);
    }
    for (const [from, to] of pairs) {
      this.target[oldFirst + from] = newFirst + to;
      this.source[newFirst + to] = oldFirst + from;
    }
  }

  private pairLines(line: number, other: number): void {
    this.targetLine[line] = other;
    this.sourceLine[other] = line;
  }
}

function lineOf(side: TokenLines, line: number): Line {
  const texts = side.textsOn(line);
  const name = texts.findIndex((_, step) => side.token(side.first(line) + step).kind !== 'keyword');
  const declares = name > 0 && side.token(side.first(line) + name).kind === 'word';
  return { texts, head: declares ? texts.slice(0, name + 1).join(' ') : '' };
}

function partOf({ kind, parent }: Token): string {
  if (kind === 'punctuation' || kind === 'keyword') return `${kind} of ${parent.type.name}`;
  return kind === 'comment' ? kind : 'operand';
}

function linesOf(side: TokenLines): Sequence {
  return {
    keys: Array.from({ length: side.lineCount }, (_, line) => side.textsOn(line).join(' ')),
    depth: (line) => side.tokens[side.first(line)]?.ancestor.depth ?? 0,
  };
}

function tokensOn(side: TokenLines, line: number): Sequence {
  const first = side.first(line);
  // A comma belongs to the element before it.
  const depth = (index: number): number =>
    (side.tokens[first + index]?.ancestor.depth ?? 0) + (side.texts[first + index] === ',' ? 0.5 : 0);
  return { keys: side.textsOn(line), depth };
}
