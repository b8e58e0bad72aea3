// For a plugin whose agent matches edits loosely. It is bundled into that plugin.
import type { Ask } from '../host/plugin-line';
import type { ViewAnswer, ViewMessages } from './messages';

const unjudged = 'You have seen this file minified, and the change could not be mapped back. Read the file again.';

/** Asks the host about one conversation's reads and edits. */
export class ViewLine {
  private readonly shown = new Set<string>();

  constructor(
    private readonly ask: Ask<ViewAnswer>,
    private readonly id: string,
  ) {}

  async read(message: ViewMessages['ViewRead']): Promise<string | undefined> {
    const { view } = await this.ask('ViewRead', { id: this.id, ...message });
    if (view !== undefined) this.shown.add(message.path);
    return view;
  }

  /** Made as it is, an edit of a view could match loosely and take the comments with it. So silence refuses it, once. */
  async change(message: ViewMessages['ViewEdit' | 'ViewWrite']): Promise<ViewAnswer> {
    const answer = await this.ask('edits' in message ? 'ViewEdit' : 'ViewWrite', { id: this.id, ...message });
    return !answer.isJudged && this.shown.delete(message.path) ? { refusal: unjudged } : answer;
  }
}
