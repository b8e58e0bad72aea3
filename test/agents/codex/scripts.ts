import type { ModelRequest } from '../../harness/model/protocol';
import type { Responder } from '../../harness/model/server';
import { codex, script } from './driver';

const resultIn = (messages: ModelRequest['messages']) => messages.findLast(({ role }) => role === 'tool')?.text ?? '';

export const isCompaction = ({ body }: ModelRequest) => body.input.at(-1).type === 'compaction_trigger';

/** A model whose context has these sizes, one for each call, until it is compacted. */
export function growingTo(...sizes: number[]): Responder {
  return (request) => {
    if (isCompaction(request)) return ((sizes = []), { text: 'A summary.' });
    const input = sizes.shift();
    const usage = { input, cacheRead: 0, cacheWrite: 0 };
    return input ? { calls: [codex.shell(`echo ${input}`)], usage } : { text: 'Done.' };
  };
}

/** A model that starts a command, and asks after it until it has ended. Each poll takes Codex's least, five seconds. */
export function polling(cmd: string, call = script): Responder {
  return ({ messages, text }) => {
    const [, session] = /session(?:_id":| ID )(\d+)/.exec(text) ?? [];
    if (/exit_code":0|exited with code 0/.test(resultIn(messages))) return { text: 'Done.' };
    const first = call('exec_command', { cmd, yield_time_ms: 250 });
    return { calls: [session ? call('write_stdin', { session_id: Number(session), chars: '' }) : first] };
  };
}

/** A model that waits for a script which runs the command. Its polls can be as quick as it likes. */
export function waiting(cmd: string): Responder {
  return ({ messages }) => {
    const last = resultIn(messages);
    const [, cell_id] = /running with cell ID (\w+)/.exec(last) ?? [];
    if (cell_id) return { calls: [{ name: 'wait', input: { cell_id, yield_time_ms: 200 } }] };
    const input = `// @exec: {"yield_time_ms": 200}\n${codex.shell(cmd).input}`;
    return last.includes('Script completed') ? { text: 'Done.' } : { calls: [{ name: 'exec', input }] };
  };
}
