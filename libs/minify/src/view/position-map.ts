import type { Position, PositionMap } from '../api';
import { lineStarts } from '../syntax/text';
import { at, floorIndex } from '../syntax/tree';
import type { View } from './render';

/** Maps a view to its file as it was saved. With no view, the text is the file itself. All is computed on demand. */
export function positionMap(saved: string, view?: View): PositionMap {
  const once = <T>(compute: () => T): (() => T) => {
    let value: T | undefined;
    return () => (value ??= compute());
  };
  const savedLines = once(() => lineStarts(saved));
  const parsedLines = once(() => (view ? lineStarts(view.syntax.text) : savedLines()));
  const bom = view && saved.startsWith('\uFEFF') ? 1 : 0;

  function toOriginal(offset: number): Position {
    const parsed = view ? offsetInSource(view, offset) : offset;
    const line = Math.max(0, Math.min(floorIndex(parsedLines(), parsed), savedLines().length - 1));
    const column = parsed - at(parsedLines(), line);
    const start = at(savedLines(), line) + (line === 0 ? bom : 0);
    return { offset: Math.min(start + column, saved.length), line: line + 1, column: column + 1 };
  }

  const lines = once(() => {
    const text = view?.text ?? saved;
    const starts = lineStarts(text).filter((start) => start < text.length);
    return starts.map((start) => toOriginal(start).line);
  });
  const tokens = once(() =>
    (view ? view.starts.slice(0, -1) : [0]).map((start): [number, number] => [start, toOriginal(start).offset]),
  );
  return {
    toOriginal,
    get lines() {
      return lines();
    },
    get tokens() {
      return tokens();
    },
  };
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
