// An MCP server that offers the model nothing. Codex keeps it running and calls it for the hooks of each tool call,
// which spares those the start of a process. It passes each call to the host.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '@economizer/format/json';
import { within } from '@economizer/network/deadline';
import { type Fields, fields, text } from '@economizer/traces/fields';
import { isDisabled } from '../../disabled';
import { daemonSocket, portableEnv, runSocket } from '../../host/address';
import { relay } from '../../host/relay';
import type { Answer } from './translator';

/** For a host that has hung. */
const timeoutMs = 8_000;
const methodNotFound = { code: -32_601, message: 'Method not found' };
/** Codex gives every server's listings to the model. */
const listings = new Map([
  ['tools/list', { tools: [] }],
  ['resources/list', { resources: [] }],
  ['resources/templates/list', { resourceTemplates: [] }],
]);

/** The hook for the prompt has started a host. This process lacks the environment to start one. */
async function ask({ event, ...given }: Fields, thread: unknown): Promise<Answer> {
  const env = portableEnv(process.env);
  try {
    if (isDisabled(env)) return {};
    const message = {
      agent: 'codex',
      event: text(event) ?? '',
      payload: JSON.stringify({ ...given, session_id: thread }),
    };
    for (;;) {
      const answering = relay(runSocket(env, 'codex') ?? daemonSocket(env), message);
      const { againInMs, ...answer } = fields(parseJson((await within(timeoutMs, answering)) ?? ''));
      if (typeof againInMs !== 'number') return answer;
      await sleep(againInMs);
    }
  } catch {
    return {};
  }
}

async function serve(line: string): Promise<void> {
  const { id, method, params } = fields(parseJson(line));
  if (id === undefined || typeof method !== 'string') return;
  const reply = (outcome: object): unknown => writeSync(1, `${JSON.stringify({ jsonrpc: '2.0', id, ...outcome })}\n`);
  const { protocolVersion, arguments: given, _meta } = fields(params);
  if (method === 'initialize') {
    reply({
      result: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'economizer', version: '1' } },
    });
  } else if (method === 'tools/call') {
    const { isLast, ...answer } = await ask(fields(given), fields(_meta).threadId);
    reply({ result: { content: [{ type: 'text', text: JSON.stringify(answer) }] } });
    // On its way out, Codex waits two seconds for any server that has not gone by then.
    if (isLast) process.kill(process.pid, 'SIGKILL');
  } else reply(listings.has(method) ? { result: listings.get(method) } : { error: methodNotFound });
}

createInterface({ input: process.stdin }).on('line', (line) => void serve(line));
