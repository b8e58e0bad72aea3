// Part of the extension: it runs inside the agent.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { ViewClient } from './client';

export interface ToolCall {
  toolName: string;
  input: { path?: string; offset?: number; limit?: number; edits?: { oldText: string; newText: string }[] };
}

export interface Content {
  type: string;
  text?: string;
}

const pathOf = ({ input: { path = '' } }: ToolCall, cwd: string): string =>
  resolve(cwd, path.replace(/^@/, '').replace(/^~(?=\/)/, homedir));

/** What a read that has succeeded is to show. pi's notice of further lines stays. */
export async function viewed(client: ViewClient, call: ToolCall, content: Content[], cwd: string): Promise<Content[]> {
  const text = content[0]?.text;
  if (call.toolName !== 'read' || text === undefined) return content;
  const [notice = ''] = /\n\n\[.* to continue\.\]$/.exec(text) ?? [];
  const firstLine = Math.max(1, call.input.offset ?? 1);
  const view = await client.read({
    path: pathOf(call, cwd),
    request: JSON.stringify([firstLine, call.input.limit]),
    firstLine,
    content: text.slice(0, text.length - notice.length),
  });
  return view === undefined ? content : [{ type: 'text', text: view + notice }, ...content.slice(1)];
}

/** Restates an edit of a view in place. Gives the reason if the call must not run. */
export async function mapped(client: ViewClient, call: ToolCall, cwd: string): Promise<string | undefined> {
  if (call.toolName !== 'edit' && call.toolName !== 'write') return undefined;
  const path = pathOf(call, cwd);
  const edits = call.input.edits?.map(({ oldText, newText }) => ({ search: oldText, replace: newText }));
  const { edit, refusal } = await client.change(edits ? { path, edits } : { path });
  if (edit) call.input.edits = [{ oldText: edit.search, newText: edit.replace }];
  return refusal;
}
