import { unescape } from 'node:querystring';
import { parseJson } from '@economizer/format/json';
import type { RawCall } from '../capture/call';
import { contentOf, type Fields, fields, integer, text } from '../fields';

/** The heading that Codex puts before a command's output. */
const heading =
  /^(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Exit code|Process (?:exited|running))[^\n]*\n){1,6}Output:\n?/;
const refusal =
  /^(?:exec command rejected|patch rejected|unsupported (?:custom tool )?call|failed to parse function arg)/;
const failure =
  /^(?:apply_patch verification failed|aborted|exec(?:ution| error|_command failed)|write_stdin failed|failed )/;

export interface CodexCall extends RawCall {
  /** The command has not ended; later calls fetch the rest under this number. */
  running?: string;
  /** Set from the call's own input, which is replaced by the command's once the call sees that command end. */
  polled?: boolean;
}

/** A tool's name as a mask would give it. */
export function codexToolName(namespace: unknown, tool: unknown): string {
  const [space = 'functions', own = ''] = [text(namespace), text(tool)];
  if (space === 'functions') return own;
  return space.startsWith('mcp__') ? `${space.replace(/__$/, '')}__${own}` : `${space}.${own}`;
}

/** A Codex call, from its output as the model saw it. */
export function codexCall(tool: string, input: unknown, shown: string): CodexCall {
  const call: CodexCall = { tool, input, output: shown, outputChars: shown.length };
  const head = heading.exec(shown)?.[0];
  if (head !== undefined) {
    const exit = /^(?:Exit code:|Process exited with code) (-?\d{1,9})$/m.exec(head)?.[1];
    call.output = shown.slice(head.length);
    if (exit === undefined) call.running = /session ID (\d+)/.exec(head)?.[1];
    else call.exitCode = Number(exit);
  } else if (shown.startsWith('{"output":')) {
    const wrapped = fields(parseJson(shown));
    call.output = text(wrapped.output) ?? shown;
    call.exitCode = integer(fields(wrapped.metadata).exit_code);
  } else if (refusal.test(shown)) call.status = 'refused';
  else if (failure.test(shown)) call.status = 'failed';
  return call;
}

/** The call behind an `item_completed` event. In code mode these are the only trace of the calls that a script makes. */
export function itemCall(item: Fields): RawCall | undefined {
  const status = item.status === 'declined' ? 'refused' : item.status === 'failed' ? 'failed' : 'ok';
  switch (item.type) {
    case 'CommandExecution':
      return {
        tool: 'exec_command',
        input: { command: item.command },
        output: text(item.aggregated_output) ?? '',
        status,
        exitCode: integer(item.exit_code),
        cwd: text(item.cwd)?.replace(/^file:\/\/(.*)/s, (_, path: string) => unescape(path)),
      };
    case 'FileChange': {
      const input = { paths: Object.keys(fields(item.changes)), changes: item.changes };
      return { tool: 'apply_patch', input, output: text(status === 'ok' ? item.stdout : item.stderr) ?? '', status };
    }
    case 'McpToolCall': {
      const tool = codexToolName(`mcp__${text(item.server) ?? ''}`, item.tool);
      return { tool, input: item.arguments, output: contentOf(fields(item.result).content), status };
    }
    default:
      return undefined;
  }
}

/** What a code-mode script did beyond the calls that `reported` names: other tools that it used, and its own failure. */
export function scriptCalls(script: string, shown: string, reported: ReadonlySet<string>): RawCall[] {
  const named = new Set(Array.from(script.matchAll(/\btools\.(\w+)\(/g), ([, tool = '']) => tool));
  const error = shown.startsWith('Script failed') ? (/Script error:\n(.*)/.exec(shown)?.[1] ?? '') : undefined;
  if (error?.startsWith('apply_patch')) {
    return [{ tool: 'apply_patch', input: script.replaceAll('\\n', '\n'), output: error, status: 'failed' }];
  }
  const absent = /\btools\.(\w+) is not a function/.exec(error ?? '')?.[1];
  if (absent !== undefined) return [{ tool: absent, kind: 'other', input: script, output: '', status: 'refused' }];
  if (error !== undefined) return [{ tool: 'exec', input: script, output: error, status: 'failed' }];
  const tools = named.size === 0 ? ['exec'] : [...named].filter((tool) => !reported.has(tool));
  const output = reported.size === 0 ? shown : '';
  return tools.map((tool, at) => ({ tool, kind: 'other', input: script, output: at === 0 ? output : '' }));
}
