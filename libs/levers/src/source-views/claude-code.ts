// Part of the mod: it runs inside the agent, without Node.
import { type Ask, askHost } from './messages';

export interface ToolCall {
  tool?: string;
  agentId?: string;
  file_path?: string;
  offset?: number;
  limit?: number;
  old_string?: string;
  new_string?: string;
  replace_all?: boolean;
}

export interface ToolResult {
  result?: { type?: string; file?: { filePath?: string; content?: string; startLine?: number } };
}

/** Claude Code's own permission check is inside `next`: a read is minified after it, and an edit is mapped before it. */
export async function throughViews(
  call: ToolCall,
  next: (call: ToolCall) => Promise<ToolResult>,
  ask: Ask,
): Promise<object> {
  if (call.tool === 'Edit' || call.tool === 'Write') {
    const edits = [{ search: call.old_string, replace: call.new_string, everywhere: call.replace_all }];
    const { edit, refusal } = await askHost(ask, call.tool === 'Edit' ? 'edit' : 'write', {
      path: call.file_path,
      edits,
    });
    if (refusal) return { deny: refusal };
    return next(edit ? { ...call, old_string: edit.search, new_string: edit.replace, replace_all: false } : call);
  }
  const done = await next(call);
  const { type, file } = done.result ?? {};
  if (!file || type !== 'text') return done;
  const request = JSON.stringify([call.agentId, call.offset ?? 1, call.limit]);
  const { view } = await askHost(ask, 'read', {
    path: call.file_path,
    request,
    firstLine: file.startLine,
    content: file.content,
  });
  if (view === undefined) return done;
  // A text result would be numbered again, line by line. A notebook's cell is shown as it is.
  const cells = [{ cellType: 'code', cell_id: 'source', language: 'python', source: view }];
  return { ...done, ref: undefined, result: { type: 'notebook', file: { filePath: file.filePath, cells } } };
}
