import type { Posting } from '../state';
import type { Rows } from './page';
import { dayPage, stampPage } from './stamps';

/** Adds rows to the books of one day. */
export function writeRows(
  { state, recorded, learning }: Posting,
  at: number | undefined,
  actor: string | null,
  rows: Rows,
): void {
  const page = dayPage(at, actor);
  learning.write(page, { rows, stamp: recorded.seq });
  stampPage(state.section, page, recorded.seq);
}
