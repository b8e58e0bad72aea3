// Part of the plugin: it runs inside the agent.
import { resolve } from 'node:path';
import type { ViewClient } from './client';

export interface Arguments {
  filePath?: string;
  offset?: number;
  limit?: number;
  oldString?: string;
  newString?: string;
  replaceAll?: boolean;
}

const numberedLines = /(?<=<content>\n)(\d+): [^\n]*(?:\n\d+: [^\n]*)*/;

/** The output of a read that has succeeded, with a view in place of its lines. */
export async function viewed(client: ViewClient, args: Arguments, output: string, cwd: string): Promise<string> {
  const [lines, firstLine] = numberedLines.exec(output) ?? [];
  if (lines === undefined) return output;
  const view = await client.read({
    path: resolve(cwd, args.filePath ?? ''),
    request: JSON.stringify([firstLine, args.limit]),
    firstLine: Number(firstLine),
    content: lines.replace(/(?<![^\n])\d+: /g, ''),
  });
  return output.replace(numberedLines, () => view ?? lines);
}

/** Restates an edit of a view in place, ahead of OpenCode's permission check. Throwing fails only this call. */
export async function map(client: ViewClient, tool: string, args: Arguments, cwd: string): Promise<void> {
  if (tool !== 'edit' && tool !== 'write') return;
  const { filePath = '', oldString: search, newString: replace = '', replaceAll: everywhere } = args;
  const path = resolve(cwd, filePath);
  const { edit, refusal } = await client.change(search ? { path, edits: [{ search, replace, everywhere }] } : { path });
  if (refusal) throw new Error(refusal);
  if (edit) Object.assign(args, { oldString: edit.search, newString: edit.replace, replaceAll: false });
}
