import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formats } from '@economizer/traces/readers/formats';
import { Transcript } from '@economizer/traces/readers/transcript';
import { scratchFolder } from './scratch';

/** The time `seconds` into a made-up run. */
export const at = (seconds: number) => new Date(Date.UTC(2026, 0, 1) + seconds * 1000).toISOString();

export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Writes files into a scratch folder. A list becomes JSON lines, an object a JSON document. */
export function folderWith(files: Record<string, unknown>, folder = scratchFolder()): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const text = Array.isArray(content) ? jsonLines(content) : JSON.stringify(content, null, 2);
    writeFileSync(join(folder, name), typeof content === 'string' || Buffer.isBuffer(content) ? content : text);
  }
  return folder;
}

/** The tasks that the readers make of one transcript's records. */
export function partsOf(records: unknown) {
  const transcript = new Transcript(formats);
  transcript.read(records);
  transcript.flush();
  if (transcript.damaged > 0) throw new Error('A record could not be read.');
  return transcript.take();
}

/** Rows of a Claude Code transcript. Each request costs 10 input, 100 cache read, 20 cache write and 5 output tokens. */
export function claudeRows(sessionId: string, shared: object = {}) {
  const row = (type: string, second: number, message: object, rest = {}) => ({
    type,
    sessionId,
    uuid: `${type}-${second}`,
    timestamp: at(second),
    cwd: '/srv/shop',
    version: '2.1.0',
    entrypoint: 'sdk-cli',
    message,
    ...shared,
    ...rest,
  });
  const usage = { input_tokens: 10, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 5 };
  const reply = (second: number, block: any, message = {}) =>
    row('assistant', second, {
      id: `msg-${second}`,
      model: 'claude-opus-4-8',
      content: [block],
      stop_reason: block.type === 'tool_use' ? 'tool_use' : 'end_turn',
      usage,
      ...message,
    });
  return {
    usage,
    reply,
    prompt: (second: number, content = 'Fix it.', rest = {}) => row('user', second, { content }, rest),
    answer: (second: number) => reply(second, { type: 'text', text: 'Done.' }),
    call: (second: number, name: string, input: object, content: string, is_error = false) => [
      reply(second, { type: 'tool_use', id: `use-${second}`, name, input }),
      row('user', second + 0.5, {
        content: [{ type: 'tool_result', tool_use_id: `use-${second}`, content, is_error }],
      }),
    ],
  };
}

/** A task of three requests: a command that is missing, one that works, and the answer. */
export function claudeTask(sessionId: string, start = 0, shared: object = {}) {
  const rows = claudeRows(sessionId, shared);
  return [
    rows.prompt(start),
    ...rows.call(start + 1, 'Bash', { command: 'pytest -q' }, 'Exit code 127\nbash: pytest: command not found', true),
    ...rows.call(start + 2, 'Bash', { command: 'bin/test' }, '3 passed'),
    rows.answer(start + 3),
  ];
}

/** Lines of a Codex rollout. */
export const codexLine = {
  of: (type: string, payload: object, second = 0) => ({ timestamp: at(second), type, payload }),
  session: (id: string, rest = {}) =>
    codexLine.of('session_meta', { id, cwd: '/srv/shop', source: 'exec', cli_version: '0.140.0', ...rest }),
  event: (type: string, rest = {}, second = 0) => codexLine.of('event_msg', { type, ...rest }, second),
  item: (type: string, rest = {}, second = 0) => codexLine.of('response_item', { type, ...rest }, second),
  /** The `count`th request of its thread, each of 100 prompt tokens, 60 of them cached, and 10 output tokens. */
  tokens(count: number, second = 0) {
    const usage = (times: number) => ({
      input_tokens: 100 * times,
      cached_input_tokens: 60 * times,
      output_tokens: 10 * times,
    });
    return codexLine.event(
      'token_count',
      { info: { total_token_usage: usage(count), last_token_usage: usage(1) } },
      second,
    );
  },
  call: (call_id: string, name: string, input: object, output: string) => [
    codexLine.item('function_call', { call_id, name, arguments: JSON.stringify(input) }),
    codexLine.item('function_call_output', { call_id, output }),
  ],
};

const failing = { command: 'pytest -q', output: 'bash: pytest: command not found' };

/**
 * One run in every format: two requests, each of 40 input, 60 cache read and 10 output tokens; between them a command
 * that exits with 127.
 */
export function sameRunInEveryFormat(): Record<string, unknown> {
  const { command, output } = failing;
  const claude = claudeRows('claude');
  const usage = { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 10 };
  const openAi = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 60 } };
  const extra = (id: string) => ({ response: { id, model: 'm', usage: openAi } });
  const metrics = { prompt_tokens: 100, cached_tokens: 60, completion_tokens: 10 };
  const copilotUsage = {
    type: 'session.usage_record',
    data: { usage: { model: 'm', inputTokens: 100, cacheReadTokens: 60, outputTokens: 10 } },
  };
  const gemini = { type: 'gemini', model: 'm', tokens: { input: 100, cached: 60, output: 7, thoughts: 3 } };
  const geminiCall = { id: 'c', name: 'run_shell_command', args: { command } };
  const response = { output: `Output: ${output}\nExit Code: 127\nProcess Group PGID: 9` };
  const openCode = {
    role: 'assistant',
    modelID: 'm',
    tokens: { input: 40, output: 7, reasoning: 3, cache: { read: 60 } },
  };
  const pi = (message: object) => ({ type: 'message', timestamp: at(1), message });
  const piReply = { role: 'assistant', model: 'm', usage: { input: 40, cacheRead: 60, output: 10 } };
  return {
    'claude-code.jsonl': [
      claude.prompt(0),
      claude.reply(1, { type: 'tool_use', id: 'use-1', name: 'Bash', input: { command } }, { usage }),
      claude.call(1, 'Bash', {}, `Exit code 127\n${output}`, true)[1],
      claude.reply(2, { type: 'text', text: 'Done.' }, { usage }),
    ],
    'codex.jsonl': [
      codexLine.session('codex'),
      codexLine.event('task_started'),
      ...codexLine.call('c', 'exec_command', { cmd: command }, `Process exited with code 127\nOutput:\n${output}`),
      codexLine.tokens(1),
      codexLine.tokens(2),
      codexLine.event('task_complete'),
    ],
    'copilot.jsonl': [
      { type: 'session.start', data: { sessionId: 'copilot', context: { cwd: '/srv/shop' } } },
      { type: 'user.message', data: {}, timestamp: at(0) },
      copilotUsage,
      { type: 'tool.execution_start', data: { toolCallId: 'c', toolName: 'bash', arguments: { command } } },
      {
        type: 'tool.execution_complete',
        data: {
          toolCallId: 'c',
          success: true,
          result: { content: `${output}\n<shellId: 1 completed with exit code 127>` },
        },
      },
      copilotUsage,
      { type: 'assistant.message', data: { toolRequests: [] } },
    ],
    'gemini.jsonl': [
      { sessionId: 'gemini', projectHash: 'a' },
      { id: 'u', type: 'user', content: [{ text: 'Fix it.' }], timestamp: at(0) },
      { id: 'a', ...gemini, toolCalls: [{ ...geminiCall, status: 'scheduled' }] },
      {
        id: 'a',
        ...gemini,
        toolCalls: [{ ...geminiCall, status: 'success', result: [{ functionResponse: { response } }] }],
      },
      { id: 'r', type: 'user', content: [{ functionResponse: { response } }] },
      { id: 'b', ...gemini },
    ],
    'opencode.json': {
      info: { id: 'opencode', projectID: 'global', directory: '/srv/shop' },
      messages: [
        { info: { role: 'user' }, parts: [{ type: 'text' }] },
        {
          info: openCode,
          parts: [
            {
              type: 'tool',
              tool: 'bash',
              state: { status: 'completed', input: { command }, output, metadata: { exit: 127 } },
            },
          ],
        },
        { info: { ...openCode, finish: 'stop' }, parts: [] },
      ],
    },
    'pi.jsonl': [
      { type: 'session', id: 'pi', cwd: '/srv/shop' },
      pi({ role: 'user' }),
      pi({ ...piReply, content: [{ type: 'toolCall', id: 'c', arguments: { command } }] }),
      pi({
        role: 'toolResult',
        toolCallId: 'c',
        toolName: 'bash',
        isError: true,
        content: `${output}\n\nCommand exited with code 127`,
      }),
      pi({ ...piReply, stopReason: 'stop' }),
    ],
    'mini-swe-agent.json': {
      trajectory_format: 'mini-swe-agent-1',
      info: { exit_status: 'Submitted' },
      messages: [
        { role: 'user', content: 'Fix it.' },
        { role: 'assistant', content: `Now test.\n\n\`\`\`bash\n${command}\n\`\`\``, extra: extra('a') },
        { role: 'user', content: `<returncode>127</returncode>\n<output>\n${output}\n</output>` },
        { role: 'assistant', content: 'Done.', extra: extra('b') },
      ],
    },
    'openhands.json': {
      schema_version: 'ATIF-v1.7',
      session_id: 'atif',
      agent: { name: 'OpenHands', model_name: 'm' },
      steps: [
        { source: 'user', message: 'Fix it.' },
        {
          source: 'agent',
          metrics,
          tool_calls: [{ tool_call_id: 'c', function_name: 'execute_bash', arguments: { command } }],
          observation: { results: [{ source_call_id: 'c', content: output, extra: { exit_code: 127 } }] },
        },
        { source: 'agent', metrics },
      ],
    },
  };
}
