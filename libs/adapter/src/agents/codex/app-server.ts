import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields } from '@economizer/traces/fields';
import type { CommandLine } from '../agent';

const timeoutMs = 30_000;

export const clientInfo = { name: 'economizer', version: '1' };

/** Puts one question to Codex's own app server, as its terminal interface does. Undefined where no answer comes. */
export async function askCodex(
  { program = 'codex', env, cwd }: Omit<CommandLine, 'args'> & { program?: string },
  method: string,
  params: object,
): Promise<Fields | undefined> {
  const server = spawn(program, ['app-server'], {
    env,
    cwd,
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(timeoutMs),
  });
  const closed = new Promise((resolve) => server.on('error', resolve).on('close', resolve));
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`);
  server.stdin.on('error', () => undefined);
  send({ id: 'hello', method: 'initialize', params: { clientInfo } });
  let answer: Fields | undefined;
  createInterface({ input: server.stdout }).on('line', (line) => {
    const { id, result } = fields(parseJson(line));
    if (id === 'hello') send({ id: 'question', method, params });
    if (id !== 'question') return;
    if (result) answer = fields(result);
    server.stdin.end();
  });
  await closed;
  return answer;
}
