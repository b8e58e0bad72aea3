import type { Position, PositionMap } from '../api';
import { lineStarts } from '../syntax/text';
import { at, floorIndex } from '../syntax/tree';
import type { View } from './render';

/**
 * Maps a view to its file as it was saved. With no view, the text is the file itself. All is computed on demand.
 * As an object literal, its getters would keep every file's tree alive until V8's next full collection.
 */
export class LazyPositionMap implements PositionMap {
  #savedLines?: number[];
  #parsedLines?: number[];
  #lines?: PositionMap['lines'];
  #tokens?: PositionMap['tokens'];
  readonly #saved: string;
  readonly #view?: View;

  constructor(saved: string, view?: View) {
    this.#saved = saved;
    this.#view = view;
  }

  readonly toOriginal = (offset: number): Position => {
    const [saved, view] = [this.#saved, this.#view];
    const savedLines = (this.#savedLines ??= lineStarts(saved));
    const parsedLines = (this.#parsedLines ??= view ? lineStarts(view.syntax.text) : savedLines);
    const parsed = view ? offsetInSource(view, offset) : offset;
    const line = Math.max(0, Math.min(floorIndex(parsedLines, parsed), savedLines.length - 1));
    const column = parsed - at(parsedLines, line);
    const bom = view && line === 0 && saved.startsWith('\uFEFF') ? 1 : 0;
    return { offset: Math.min(at(savedLines, line) + bom + column, saved.length), line: line + 1, column: column + 1 };
  };

  get lines(): PositionMap['lines'] {
    const text = this.#view?.text ?? this.#saved;
    return (this.#lines ??= lineStarts(text)
      .filter((start) => start < text.length)
      .map((start) => this.toOriginal(start).line));
  }

  get tokens(): PositionMap['tokens'] {
    return (this.#tokens ??= (this.#view?.starts.slice(0, -1) ?? [0]).map((start) => [
      start,
      this.toOriginal(start).offset,
    ]));
  }

  toJSON(): Pick<PositionMap, 'lines' | 'tokens'> {
    return { lines: this.lines, tokens: this.tokens };
  }
}

/** White space between tokens maps to the token on its line: the one before it, or for indentation the one after. */
export function offsetInSource({ shown, starts, ends, text }: View, offset: number): number {
  const index = floorIndex(starts, offset);
  const token = shown[index];
  if (token && offset < at(ends, index)) return Math.min(token.start + offset - at(starts, index), token.end - 1);
  const next = shown[index + 1];
  if (token && (!next || !text.slice(at(ends, index), offset).includes('\n'))) return token.end;
  return next?.start ?? 0;
}
