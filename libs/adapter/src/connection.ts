import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeWhole } from './files';

export interface Connection {
  url: string;
  token?: string;
  /** Where there is no lasting token: a file that holds the current one, or GitHub Actions' address for asking. */
  source?: { file: string } | { url: string; token: string };
  /** For a CI job's OIDC token: what decides whose traces the server takes these to be. */
  job?: string;
}

/** `serve` writes the first, `login` the second. */
type Saved = 'server' | 'login';

const jobVariables = [
  ...['GITHUB_REPOSITORY', 'GITHUB_EVENT_NAME', 'GITHUB_REF_PROTECTED'],
  ...['CI_PROJECT_PATH', 'CI_PIPELINE_SOURCE', 'CI_COMMIT_REF_PROTECTED'],
];

export const defaultPort = 7420;

/** The adapter's folder. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return env.ECONOMIZER_HOME?.trim() ? env.ECONOMIZER_HOME : join(homedir(), '.economizer');
}

export function saveConnection(kind: Saved, connection: { url: string; token: string }): void {
  writeWhole(join(homeFolder(), `${kind}.json`), JSON.stringify(connection));
}

export function forgetConnection(kind: Saved): void {
  rmSync(join(homeFolder(), `${kind}.json`), { force: true });
}

export function savedConnection(kind: Saved, env: NodeJS.ProcessEnv = process.env): Connection[] {
  const file = join(homeFolder(env), `${kind}.json`);
  return existsSync(file) ? [JSON.parse(readFileSync(file, 'utf8')) as Connection] : [];
}

/** The server that a roll-out for other machines may name: never the local `serve`, unless it is asked for. */
export function rollOutUrl(env: NodeJS.ProcessEnv): string | undefined {
  return env.ECONOMIZER_URL?.trim() || savedConnection('login', env).length > 0 ? findConnection(env).url : undefined;
}

/** The server and token to use: the environment's, else those of `login`, else those of the local `serve`, else GitHub's. */
export function findConnection(env: NodeJS.ProcessEnv = process.env): Connection {
  const given = (...values: (string | undefined)[]): string | undefined =>
    values.find((value) => value?.trim())?.trim();
  const saved = [...savedConnection('login', env), ...savedConnection('server', env)];
  const url = (given(env.ECONOMIZER_URL, saved[0]?.url) ?? `http://127.0.0.1:${defaultPort}`).replace(/\/+$/, '');
  // A saved token goes only to the server that issued it.
  const issued = saved.find((each) => each.url === url.replace('//localhost:', '//127.0.0.1:') || each.url === url);
  const own = given(env.ECONOMIZER_TOKEN);
  const file = given(env.ECONOMIZER_TOKEN_FILE);
  if (file && !own) return { url, source: { file: resolve(file) } };
  const token = given(own, env.ECONOMIZER_ADMIN_TOKEN, issued?.token);
  const job = given(jobVariables.map((name) => env[name]).join(' '));
  if (token) return { url, token, ...(job && token.startsWith('eyJ') && { job }) };

  const { ACTIONS_ID_TOKEN_REQUEST_URL: actions, ACTIONS_ID_TOKEN_REQUEST_TOKEN: permit } = env;
  if (!actions || !permit || !given(env.ECONOMIZER_URL)) return { url };
  // The audience is always the address that the token goes to, so no server can pass it on to another.
  return { url, job, source: { url: `${actions}&audience=${encodeURIComponent(url)}`, token: permit } };
}
