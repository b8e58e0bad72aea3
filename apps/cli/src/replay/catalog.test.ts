import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { taskCalling } from '../../../../test/harness/tool-use';
import { readCatalogs } from './catalog';

const tasks = [taskCalling(['Bash']), taskCalling(['exec_command'], { agent: 'codex' })];
const tools = [
  { name: 'Bash', tokens: 900 },
  { name: 'Monitor', tokens: 1800, deferred: true },
];

function read(content: unknown) {
  const file = join(scratchFolder(), 'tools.json');
  writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return Object.fromEntries(readCatalogs(file, tasks));
}

describe('--catalog', () => {
  it.each([
    ['a list', tools],
    ["a request's body", { model: 'any', tools }],
    ['lists by agent', { 'Claude-Code': tools }],
    ['a byte order mark and CRLF', `\uFEFF${JSON.stringify(tools, null, 2).replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${JSON.stringify(tools)}`, 'utf16le')],
  ])('reads %s, for the agent that has those tools', (_, content) => {
    expect(read(content)).toEqual({ 'claude-code': tools });
  });

  it("sizes providers' definitions, and opens namespaces", () => {
    const definition = { name: 'exec_command', description: 'x'.repeat(400) };
    const namespace = { type: 'namespace', name: 'clock', tools: [{ name: 'sleep', tokens: 90, defer_loading: true }] };
    expect(read([definition, namespace, { type: 'web_search' }]).codex).toEqual([
      { name: 'exec_command', tokens: 100 },
      { name: 'clock.sleep', tokens: 90, deferred: true },
      { name: 'web_search' },
    ]);
  });

  it("takes each agent's own tools for `defaults`", () => {
    expect(readCatalogs('defaults', tasks).get('claude-code')).toContainEqual({ name: 'Workflow', tokens: 1333 });
  });

  it.each([
    ['{"tools": [', /cannot be used.*Write it as JSON/s],
    [[{ name: 'Bash', tokens: -1 }], /\[0\]\.tokens/],
    [[{ tokens: 1 }], /needs a name/],
    [{ gemini: tools }, /List them under: claude-code, codex/],
  ])('refuses %j and names the fix', (content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});
