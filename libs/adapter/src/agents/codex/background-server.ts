import { once } from 'node:events';
import { join } from 'node:path';
import { parseJson } from '@economizer/format/json';
import { within } from '@economizer/network/deadline';
import { type Fields, fields } from '@economizer/traces/fields';
import type { Env } from '../../options';
import { clientInfo } from './app-server';
import { codexHome } from './settings';

/** A keep-alive waits for a model's answer. */
const timeoutMs = 120_000;

export const serverSocket = (env: Env): string => join(codexHome(env), 'app-server-control', 'app-server-control.sock');

/** Gives the result of one of the app server's methods, or undefined where it refuses. */
export type Call = (method: string, params: object) => Promise<Fields | undefined>;

/** Connects to the server that holds the conversations of Codex's terminal interface. Undefined where that fails. */
export async function withServer<T>(env: Env, work: (call: Call) => Promise<T>): Promise<T | undefined> {
  const { Agent, WebSocket } = await import('undici');
  const dispatcher = new Agent({ connect: { socketPath: serverSocket(env) } });
  const socket = new WebSocket('ws://localhost/', { dispatcher });
  const waiting: ((result?: Fields) => void)[] = [];
  socket.addEventListener('message', ({ data }) => {
    const { id, method, result } = fields(parseJson(String(data)));
    if (typeof id === 'number' && method === undefined) waiting[id]?.(result ? fields(result) : undefined);
  });
  const call: Call = (method, params) =>
    new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })));
  const working = once(socket, 'open')
    .then(() => call('initialize', { clientInfo, capabilities: { experimentalApi: true } }))
    .then(() => work(call));
  try {
    return await within(timeoutMs, Promise.race([working, once(socket, 'close').then(() => undefined)]));
  } catch {
    return undefined;
  } finally {
    socket.close();
  }
}
