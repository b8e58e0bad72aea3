import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { homeFolder, saveConnection } from '@economizer/adapter/connection';
import { signInCodeMinutes } from '@economizer/contracts/api/dashboard';
import { signInLink } from '../dashboard/dashboard';
import { clientOf } from '../server/client';
import { paint } from '../terminal/text';
import type * as bundle from './server.entry';

export interface ServeOptions {
  port?: string;
  host?: string;
  data?: string;
}

/** The services are a bundle of their own, so that no other command loads them. */
export function serverBundle(): typeof bundle {
  return createRequire(__filename)('#dist/server.js') as typeof bundle;
}

export function dataFolderOf({ data }: ServeOptions): string {
  return resolve(data ?? join(homeFolder(), 'data'));
}

type SystemError = NodeJS.ErrnoException & { port?: number; address?: string; hostname?: string; isFull?: boolean };

function adviceOn(
  { code, syscall, port = 0, address, hostname, path, isFull }: SystemError,
  folder: string,
): string | undefined {
  if (code === 'EADDRINUSE') return `Port ${port} is taken. Stop what listens there, or choose another with --port.`;
  if (syscall === 'listen' || syscall === 'getaddrinfo')
    return `Cannot listen on ${address ?? hostname ?? 'this address'} (${code ?? ''}). Choose another --host or --port.`;
  if (isFull || code === 'ENOSPC')
    return `The disk that holds ${folder} is full. Free some space, or choose another folder with --data.`;
  if (path?.startsWith(folder))
    return `${folder} is no folder that this user can write to (${code ?? ''}). Choose another with --data.`;
  return undefined;
}

export async function launch(
  dataFolder: string,
  { port, host }: ServeOptions,
  variables = process.env,
): Promise<bundle.Server> {
  const env = { ...variables, ...(port && { ECONOMIZER_PORT: port }), ...(host && { ECONOMIZER_HOST: host }) };
  return serverBundle()
    .startServer(dataFolder, env)
    .catch((error: unknown) => {
      const advice = adviceOn(error as SystemError, dataFolder);
      throw advice === undefined ? error : new Error(advice, { cause: error });
    });
}

export async function serve(options: ServeOptions): Promise<void> {
  const dataFolder = dataFolderOf(options);
  const { url, adminToken, embedded } = await launch(dataFolder, options);
  try {
    saveConnection('server', { url, token: adminToken });
  } catch (error) {
    // On a full disk it must still serve lookups.
    process.stderr.write(`This server's address was not saved for other commands: ${(error as Error).message}\n`);
  }
  // A cluster's database may still be away, and the server waits for it.
  const link = await signInLink(clientOf(url, adminToken)).catch(() => url);

  const next: [command: string, purpose: string][] = [
    ['economizer import', "learn from your agents' past sessions"],
    ['economizer run -- claude -p "fix the failing test"', 'run an agent under its policy'],
    ['economizer install claude-code', 'use it in daily work'],
    ['economizer savings', 'see what was spent and saved'],
  ];
  // Not `npx`: outside the clone it would fetch whichever package has this name in the registry.
  if (process.env.npm_lifecycle_event === 'start') next.unshift(['npm link', 'here, once: puts it on the PATH']);
  const lines = [
    `${paint('bold', 'Economizer')} is serving at ${url}`,
    embedded ? `Its data is in ${dataFolder}` : 'Its data is in the cluster that ECONOMIZER_MONGODB_URL names.',
    '',
    `Dashboard: ${link}`,
    paint(
      'dim',
      `The link signs you in once, within ${signInCodeMinutes} minutes. \`economizer dashboard\` makes another.`,
    ),
    '',
    'Next, in another terminal (no token needed on this machine):',
    ...next.map(([command, purpose]) => `  ${command.padEnd(51)} ${paint('dim', `# ${purpose}`)}`),
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
}
