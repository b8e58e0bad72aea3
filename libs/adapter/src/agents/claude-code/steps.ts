// Part of the mod: it runs inside the agent, without Node.
import type { Message } from './messages';

/** A block of a message, as Anthropic's API has it. */
export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

/** Puts tool calls together from the rows of a conversation, for a mod that does not hear `PostToolBatch`. */
export class Steps {
  private readonly running = new Map<string | undefined, Block>();
  /** The threads whose newest model turn has had a result. Results can come while the model is still answering. */
  private readonly reported = new Set<string | undefined>();

  /** A thread is about to ask the model. `agent` is undefined for the main one. */
  begin(agent: string | undefined): void {
    this.reported.delete(agent);
  }

  /** Takes one row, and gives the calls that it finishes. */
  add(agent: string | undefined, row: Block[]): Message | undefined {
    for (const block of row) if (block.type === 'tool_use') this.running.set(block.id, block);
    const calls = row.flatMap(({ tool_use_id: id = '', content, is_error }) => {
      const call = this.running.get(id);
      this.running.delete(id);
      return call
        ? { tool_use_id: id, tool_name: call.name, tool_input: call.input, tool_response: content, is_error }
        : [];
    });
    if (calls.length === 0) return undefined;
    const isSameTurn = this.reported.has(agent);
    this.reported.add(agent);
    return { agent_id: agent, tool_calls: calls, isSameTurn };
  }
}
