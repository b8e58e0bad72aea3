import type { SourceFile } from '../api';
import type { Edit } from '../patch/match';
import { linesOf, normalised } from '../syntax/text';
import { excerpt, type ViewLevel } from './excerpt';
import { mapEdit, type Replacement } from './map-edit';

/** What an agent's own tool has read. */
export interface Reading {
  /** Tells this request from others for the file, as by who asked and for which lines. */
  request: string;
  firstLine: number;
  content: string;
}

/** The views of one conversation. */
export class SourceViews {
  /** By path, the requests that were answered with a view. */
  private readonly shown = new Map<string, Set<string>>();

  constructor(private readonly level: ViewLevel) {}

  /** What to show in place of a reading. The same request gets a view only once. */
  async view(file: SourceFile, { request, firstLine, content }: Reading): Promise<string | undefined> {
    const requests = this.shown.get(file.path) ?? new Set<string>();
    const lines = linesOf(normalised(content));
    const range = { first: firstLine, last: firstLine + lines.length - 1 };
    // If something has filtered what the agent read, a view made from the file would undo that.
    const own = linesOf(normalised(file.text)).slice(range.first - 1, range.last);
    if (requests.has(request) || lines.some((line, index) => line !== own[index])) return undefined;
    const view = await excerpt(file, range, this.level);
    if (view !== undefined) this.shown.set(file.path, requests.add(request));
    return view;
  }

  hasShown(path: string): boolean {
    return this.shown.has(path);
  }

  edit(file: SourceFile, edit: Replacement): Promise<Edit | undefined> {
    return mapEdit(file, edit, this.level);
  }
}
