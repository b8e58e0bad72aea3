import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface Connection {
  url: string;
  token?: string;
}

/** `serve` writes the first, `login` the second. */
type Saved = 'server' | 'login';

export const defaultPort = 7420;

/** The adapter's folder. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return env.ECONOMIZER_HOME?.trim() ? env.ECONOMIZER_HOME : join(homedir(), '.economizer');
}

/** Whether a server is on this machine. */
export function isLocal(url: string): boolean {
  return /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i.test(url);
}

export function saveConnection(kind: Saved, connection: Required<Connection>): void {
  const file = join(homeFolder(), `${kind}.json`);
  mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(connection), { mode: 0o600 });
  renameSync(`${file}.${process.pid}`, file);
}

function savedConnection(kind: Saved, env: NodeJS.ProcessEnv): Connection[] {
  const file = join(homeFolder(env), `${kind}.json`);
  return existsSync(file) ? [JSON.parse(readFileSync(file, 'utf8')) as Connection] : [];
}

/** The server and token to use: the environment's, else those of `login`, else those of the local `serve`. */
export function findConnection(env: NodeJS.ProcessEnv = process.env): Connection {
  const given = (...values: (string | undefined)[]): string | undefined =>
    values.find((value) => value?.trim())?.trim();
  const saved = [...savedConnection('login', env), ...savedConnection('server', env)];
  const url = (given(env.ECONOMIZER_URL, saved[0]?.url) ?? `http://127.0.0.1:${defaultPort}`).replace(/\/+$/, '');
  // A saved token goes only to the server that issued it.
  const issued = saved.find((each) => each.url === url.replace('//localhost:', '//127.0.0.1:') || each.url === url);
  return { url, token: given(env.ECONOMIZER_TOKEN, env.ECONOMIZER_ADMIN_TOKEN, issued?.token) };
}
