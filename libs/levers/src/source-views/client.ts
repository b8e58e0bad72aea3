// For a plugin whose agent matches edits loosely. It is bundled into that plugin.
import { type Ask, askHost, type ViewAnswer, type ViewMessages } from './messages';

const unanswered = 'You have seen this file minified, and the change could not be mapped back. Read the file again.';

/** Asks the host about one conversation's reads and edits. */
export class ViewClient {
  private readonly shown = new Set<string>();

  constructor(
    private readonly ask: Ask,
    private readonly id: string,
  ) {}

  async read(message: ViewMessages['read']): Promise<string | undefined> {
    const { view } = await askHost(this.ask, 'read', { id: this.id, ...message });
    if (view !== undefined) this.shown.add(message.path);
    return view;
  }

  /** Made as it is, an edit of a view could match loosely and take the comments with it. So silence refuses it, once. */
  async change(message: ViewMessages['edit' | 'write']): Promise<ViewAnswer> {
    const answer = await askHost(this.ask, 'edits' in message ? 'edit' : 'write', { id: this.id, ...message });
    return !answer.isAnswered && this.shown.delete(message.path) ? { refusal: unanswered } : answer;
  }
}
