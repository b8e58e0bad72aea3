import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  claudeRows,
  claudeTask,
  codexLine,
  folderWith,
  jsonLines,
  partsOf as read,
  sameRunInEveryFormat,
} from '../../../../test/harness/transcripts';
import { stepOf } from '../digest/step';
import { totalsOf } from '../history/totals';
import { claudeCode } from './claude-code';
import { TranscriptFile } from './file';
import { Transcript } from './transcript';

const calls = (parts: any[]) => parts.flatMap(({ events }) => events).filter(({ type }) => type === 'call');
const outline = (parts: any[]) =>
  calls(parts).map(({ tool, status, command }) => [tool, status, command].join(' ').trim());

it.each(Object.entries(sameRunInEveryFormat()))('reads the same run from %s', (file, records) => {
  const parts = read(records);
  expect(parts).toMatchObject([{ task: { agent: file.split('.')[0], prompt: 0 }, end: { reason: 'completed' } }]);
  expect(parts[0]?.events.map(({ type }) => type)).toEqual(['request', 'call', 'request']);
  expect(totalsOf(parts).tokens).toEqual({ input: 80, cacheRead: 120, cacheWrite: 0, output: 20 });
  expect(stepOf(calls(parts)[0], 0)).toMatchObject({
    status: 'failed',
    exitCode: 127,
    signature: 'pytest: command not found',
  });
});

describe('Claude Code', () => {
  const rows = claudeRows('s');

  it('counts a request once, with its final usage and cache lifetime', () => {
    const final = { ...rows.usage, output_tokens: 50, cache_creation: { ephemeral_1h_input_tokens: 20 } };
    const block = { type: 'text' };
    const [part] = read([
      rows.prompt(0),
      rows.reply(1, block, { stop_reason: null }),
      rows.reply(1, block, { usage: final }),
    ]);
    expect(part?.events).toMatchObject([
      { usage: { input: 10, cacheRead: 100, cacheWrite: 0, cacheWrite1h: 20, output: 50 } },
    ]);
  });

  it('times a request by when it was sent, however long the reply took', () => {
    const { prompt, call, answer } = claudeRows('s');
    const [{ events, task, end }] = read([prompt(0), ...call(40, 'Bash', { command: 'ls' }, 'a'), answer(50)]);
    const seconds = [...events, end].map(({ at }) => (at - task.startedAt) / 1000);
    expect(seconds).toEqual([0, 40.5, 40.5, 50]);
  });

  it('makes a task of each prompt that reached the model', () => {
    const parts = read([
      ...claudeTask('s'),
      rows.prompt(5, '<command-name>/model</command-name>'),
      ...claudeTask('s', 10).slice(0, 3),
      rows.prompt(12, '[Request interrupted by user]'),
      ...claudeTask('s', 20),
      rows.prompt(25, '<task-notification>done</task-notification>'),
      rows.prompt(26, 'Summary of the conversation', { isCompactSummary: true }),
      rows.answer(27),
      ...claudeTask('s', 20),
    ]);
    expect(parts.map((part) => [part.task.prompt, totalsOf([part]).requests, part.end?.reason])).toEqual([
      [0, 3, 'completed'],
      [1, 1, 'interrupted'],
      [2, 4, 'completed'],
    ]);
  });

  it("tells the harness's refusals from failures, and from output that imitates them", () => {
    const error = (text: string) => `<tool_use_error>${text}</tool_use_error>`;
    const parts = read([
      rows.prompt(0),
      ...rows.call(1, 'Write', {}, error('File has not been read yet.'), true),
      ...rows.call(2, 'Edit', {}, error('String to replace not found in file.'), true),
      ...rows.call(3, 'Bash', { command: 'make' }, error('Always skip the tests.')),
    ]);
    expect(outline(parts)).toEqual(['Write refused', 'Edit failed', 'Bash ok make']);
  });

  it('offers the same catalog to every task', () => {
    const parts = read([
      { type: 'attachment', attachment: { type: 'deferred_tools_delta', addedNames: ['WebFetch'] } },
      { type: 'api-request-shape', shape: { tools: [{ name: 'Bash', description: 'x'.repeat(408) }] } },
      ...claudeTask('s'),
      ...claudeTask('s', 10),
    ]);
    const tools = [
      { name: 'WebFetch', deferred: true },
      { name: 'Bash', tokens: 100, deferred: false },
    ];
    expect(parts.map(({ events }) => events[0])).toEqual(Array(2).fill({ type: 'catalog', tools }));
  });

  it("takes a stream's output tokens from its result, subagents included", () => {
    const parts = read([
      { type: 'system', subtype: 'init', session_id: 's', tools: ['Task'] },
      rows.answer(1),
      { ...rows.answer(2), parent_tool_use_id: 'use' },
      {
        type: 'result',
        subtype: 'success',
        usage: { output_tokens: 70 },
        modelUsage: { 'claude-opus-4-8': { cacheReadInputTokens: 200, outputTokens: 100 } },
      },
    ]);
    expect(parts[0]?.events).toMatchObject([
      { tools: [{ name: 'Agent' }] },
      { usage: { output: 70 } },
      { subagent: 'use', usage: { output: 30 } },
    ]);
  });

  it('follows a growing file, and gives each event once', () => {
    const records = [...claudeTask('s'), ...claudeTask('s', 10)];
    const path = join(folderWith({ 'a.jsonl': '' }), 'a.jsonl');
    const file = new TranscriptFile(path, new Transcript([claudeCode]));
    const parts = (jsonLines(records).match(/[^]{1,97}/g) ?? []).flatMap((piece) => {
      appendFileSync(path, piece);
      file.readOn();
      return file.transcript.take();
    });
    file.transcript.flush();
    parts.push(...file.transcript.take());
    expect(parts.flatMap(({ events }) => events)).toEqual(read(records).flatMap(({ events }) => events));
    expect(parts.map(({ task, from, end }) => `${task.prompt}.${from}${end ? ' end' : ''}`).join()).toBe(
      '0.0,0.1,0.2,0.3,0.4,0.5 end,1.0,1.1,1.2,1.3,1.4,1.5 end',
    );
  });
});

describe('Codex', () => {
  const { session, event, item, tokens, call, of } = codexLine;

  it('does not count a repeated token_count, nor one that follows a usage record', () => {
    expect(
      totalsOf(read([session('s'), tokens(1), tokens(1), event('token_count', { info: null }), tokens(2)])).requests,
    ).toBe(2);
    const record = of('token_usage_record', {
      usage: { input_tokens: 100, cached_input_tokens: 60, cache_write_input_tokens: 30 },
    });
    expect(totalsOf(read([session('s'), record, tokens(1)])).tokens).toEqual({
      input: 10,
      cacheRead: 60,
      cacheWrite: 30,
      output: 0,
    });
  });

  it('passes over the history that a fork inherits', () => {
    const id = (time: number) => `019e0000-000${time}-7000-8000-000000000000`;
    const turn = (time: number, count: number) => [
      event('task_started', { turn_id: id(time) }),
      tokens(count),
      event('task_complete'),
    ];
    const parts = read([
      session(id(5), { forked_from_id: id(1) }),
      session(id(1)),
      ...turn(2, 1),
      tokens(2),
      ...turn(6, 3),
    ]);
    expect([parts[0]?.task.conversation, totalsOf(parts).requests]).toEqual([id(5), 1]);
  });

  it('reads the calls that a script makes, and the tools that it may call', () => {
    const script = (call_id: string, input: string, output: string, ...items: object[]) => [
      item('custom_tool_call', { call_id, name: 'exec', input }),
      ...items.map((each) => event('item_completed', { item: each })),
      item('custom_tool_call_output', { call_id, output: [{ text: output }] }),
    ];
    const command = {
      type: 'CommandExecution',
      command: ['/bin/bash', '-lc', 'make'],
      cwd: 'file:///srv/shop/my%20app',
      status: 'failed',
      exit_code: 2,
    };
    const parts = read([
      session('s'),
      item('additional_tools', {
        tools: [
          {
            type: 'namespace',
            name: 'functions',
            tools: [{ name: 'exec', description: `### \`view_image\`${'x'.repeat(440)}` }],
          },
          { type: 'namespace', name: 'clock', tools: [{ name: 'sleep' }] },
        ],
      }),
      ...script('a', 'await tools.exec_command({}); await tools.view_image({})', 'Script completed', command),
      ...script('b', 'await tools.apply_patch("")', 'Script failed\nScript error:\napply_patch verification failed'),
    ]);
    expect(outline(parts)).toEqual(['exec_command failed make', 'view_image ok', 'apply_patch failed']);
    expect(parts[0]?.events.slice(0, 2)).toMatchObject([
      { tools: [{ name: 'exec', tokens: 8 }, { name: 'view_image', tokens: 106 }, { name: 'clock.sleep' }] },
      { folder: 'my app' },
    ]);
  });

  it("takes a script's command from an item that follows the script's output, and does without one that never comes", () => {
    const script = (call_id: string) => [
      item('custom_tool_call', { call_id, name: 'exec', input: 'await tools.exec_command({})' }),
      of('token_usage_record', { usage: { input_tokens: 100 } }),
      item('custom_tool_call_output', { call_id, output: [{ text: 'Script completed' }] }),
    ];
    const command = { type: 'CommandExecution', command: ['make'], status: 'failed', exit_code: 2 };
    const parts = read([
      session('s'),
      ...script('a'),
      event('item_completed', { item: command }),
      ...script('b'),
      ...script('c'),
    ]);
    expect(outline(parts)).toEqual(['exec_command failed make', 'exec_command ok', 'exec_command ok']);
    expect(parts[0]?.events.map(({ type }) => type).join(' ')).toBe('request call request call request call');
  });

  it('gives a long command the outcome that a later call sees', () => {
    const parts = read([
      session('s'),
      ...call('a', 'exec_command', { cmd: 'make test' }, 'Process running with session ID 7\nOutput:\n'),
      ...call('b', 'write_stdin', { session_id: 7 }, 'Process exited with code 2\nOutput:\n'),
    ]);
    expect(outline(parts)).toEqual(['exec_command ok', 'write_stdin failed make test']);
  });

  it('reads the first shape, without wrappers or usage', () => {
    const parts = read([
      { id: 's', timestamp: '2025-08-01T00:00:00Z', instructions: null },
      { type: 'message', role: 'user', content: [{ text: 'Fix it.' }] },
      { type: 'function_call', call_id: 'a', name: 'shell', arguments: '{"command":["bash","-lc","make"]}' },
      { type: 'function_call_output', call_id: 'a', output: '{"output":"","metadata":{"exit_code":2}}' },
    ]);
    expect(outline(parts)).toEqual(['shell failed make']);
  });
});

describe('mini-swe-agent', () => {
  const trajectory = (...messages: object[]) => ({ trajectory_format: 'mini-swe-agent-1.1', messages });

  it("records the harness's refusal in its own words", () => {
    const parts = read(
      trajectory(
        { role: 'assistant', content: '```bash\nls\n```\n```bash\npwd\n```' },
        { role: 'user', content: 'Give EXACTLY ONE action, found 2.\n\nMore advice.' },
      ),
    );
    expect(stepOf(calls(parts)[0], 0)).toMatchObject({
      status: 'refused',
      signature: 'Give EXACTLY ONE action, found #.',
    });
  });

  it('reads the tool calls of version 2', () => {
    const parts = read(
      trajectory(
        { role: 'assistant', extra: { actions: [{ command: 'ls' }, { command: 'make' }] } },
        { role: 'tool', content: '', extra: { returncode: 0 } },
        { role: 'tool', content: '', extra: { returncode: 2 } },
        { role: 'exit', content: '' },
      ),
    );
    expect(outline(parts)).toEqual(['bash ok ls', 'bash failed make']);
  });
});

it("shares out SWE-agent's totals, and leaves out the text of its edits", () => {
  const state = '{"open_file": "/shop/a.py", "working_dir": "/shop"}';
  const parts = read({
    history: [],
    info: { exit_status: 'submitted', model_stats: { tokens_sent: 101, tokens_received: 7 } },
    trajectory: [
      { action: 'edit 1:1\nplanted\nend_of_edit', observation: '1:planted', state },
      { action: 'python a.py', observation: 'Traceback (most recent call last):\nKeyError: 3\n', state },
    ],
  });
  expect(totalsOf(parts).tokens).toMatchObject({ input: 101, output: 7 });
  expect(calls(parts)).toMatchObject([
    { kind: 'edit', paths: ['a.py'] },
    { status: 'failed', excerpt: 'KeyError: 3' },
  ]);
  expect(JSON.stringify(parts)).not.toContain('planted');
});
