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
  /** By path, the requests that were answered with a view, and whether each has since had the original. */
  private readonly shown = new Map<string, Map<string, boolean>>();
  /** Files that the agent means to write anew, and so must see as they are. */
  private readonly rewritten = new Set<string>();

  constructor(private readonly level: ViewLevel) {}

  /** What to show in place of a reading. The same request gets a view only once. */
  async view(file: SourceFile, { request, firstLine, content }: Reading): Promise<string | undefined> {
    const requests = this.shown.get(file.path) ?? new Map<string, boolean>();
    if (requests.has(request)) requests.set(request, true);
    if (requests.has(request) || this.rewritten.has(file.path)) return undefined;
    const lines = linesOf(normalised(content));
    const range = { first: firstLine, last: firstLine + lines.length - 1 };
    // If something has filtered what the agent read, a view made from the file would undo that.
    const own = linesOf(normalised(file.text)).slice(range.first - 1, range.last);
    if (lines.some((line, index) => line !== own[index])) return undefined;
    const view = await excerpt(file, range, this.level);
    if (view !== undefined) this.shown.set(file.path, requests.set(request, false));
    return view;
  }

  /** Writing a whole file from its view would lose what the view hid. Says so once, and shows no more views of it. */
  objectionToRewrite(path: string): string | undefined {
    if (this.rewritten.has(path) || [...(this.shown.get(path)?.values() ?? [])].every(Boolean)) return undefined;
    this.rewritten.add(path);
    return 'You have seen this file minified, so writing it anew would lose its comments. Read it again for the original, or edit it.';
  }

  hasShown(path: string): boolean {
    return this.shown.has(path);
  }

  edit(file: SourceFile, edit: Replacement): Promise<Edit | undefined> {
    return mapEdit(file, edit, this.level);
  }
}
