import type { SourceFile } from '../api';
import type { Edit } from '../patch/match';
import { linesOf, normalised } from '../syntax/text';
import { excerpt, type ViewLevel } from './excerpt';
import { mapEdits, type Replacement } from './map-edit';

/** What an agent's own tool has read. */
export interface FileRead {
  /** Identifies the request among those for this file: who asked, and for which lines. */
  request: string;
  firstLine: number;
  content: string;
}

/** The views of one conversation. */
export class SourceViews {
  /** By path, the requests that were answered with a view, and whether each has since had the original. */
  private readonly shown = new Map<string, Map<string, boolean>>();
  /** Files that the agent tried to overwrite, and whether it has read the original since. */
  private readonly rewritten = new Map<string, boolean>();

  /** `earlier` are the paths that the conversation saw as views before it was resumed. */
  constructor(
    private readonly level: ViewLevel,
    earlier: readonly string[] = [],
  ) {
    for (const path of earlier) this.shown.set(path, new Map([['', false]]));
  }

  /** What to show in place of a read's result, given the file's text. The same request gets a view only once. */
  async view(path: string, text: string | undefined, read: FileRead): Promise<string | undefined> {
    const { request, firstLine, content } = read;
    const requests = this.shown.get(path) ?? new Map<string, boolean>();
    if (requests.has(request)) requests.set(request, true);
    if (this.rewritten.has(path)) this.rewritten.set(path, true);
    if (requests.has(request) || this.rewritten.has(path) || text === undefined) return undefined;
    const lines = linesOf(normalised(content));
    const range = { first: firstLine, last: firstLine + lines.length - 1 };
    // If something has filtered what the agent read, a view made from the file would undo that.
    const own = linesOf(normalised(text)).slice(range.first - 1, range.last);
    // A range of a CRLF file may end between the two characters.
    if (lines.some((line, index) => line.replace(/\r$/, '') !== own[index])) return undefined;
    const view = await excerpt({ path, text }, range, this.level);
    if (view !== undefined) this.shown.set(path, requests.set(request, false));
    return view;
  }

  /** Writing a whole file from its view would lose what the view hid. Says so until the original has been read. */
  objectionToRewrite(path: string): string | undefined {
    if (this.rewritten.get(path) ?? [...(this.shown.get(path)?.values() ?? [])].every(Boolean)) return undefined;
    this.rewritten.set(path, false);
    return 'You have seen this file minified, so writing it anew would lose its comments. Read it again for the original, or edit it.';
  }

  hasShown(path: string): boolean {
    return this.shown.has(path);
  }

  edit(file: SourceFile, edits: Replacement[]): Promise<Edit | undefined> {
    return mapEdits(file, edits, this.level);
  }
}
