import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** A package that holds a program. `file` is the program's place in it. */
export interface Source {
  manager: 'debian' | 'conda';
  package: string;
  file: string;
}

const debian = (name: string, file: string): Source => ({ manager: 'debian', package: name, file });
const conda = (name: string, command = name): Source => ({ manager: 'conda', package: name, file: `bin/${command}` });

/** What the tests run besides Node: the commands that will do, and the packages to try, in order. */
export const programs = {
  nats: {
    commands: ['nats-server'],
    sources: [debian('nats-server', 'usr/sbin/nats-server'), conda('nats-server')],
  },
  mongodb: { commands: ['mongod'], sources: [conda('mongodb=8.0', 'mongod')] },
  redis: {
    commands: ['valkey-server', 'redis-server'],
    sources: [conda('valkey-server'), debian('redis-server', 'usr/bin/redis-server')],
  },
  chromium: {
    commands: ['chromium', 'chromium-browser', 'google-chrome'],
    sources: [debian('chromium', 'usr/lib/chromium/chromium')],
  },
  helm: { commands: ['helm'], sources: [conda('kubernetes-helm', 'helm')] },
  'kube-apiserver': { commands: ['kube-apiserver'], sources: [conda('kubernetes-server=1.34', 'kube-apiserver')] },
  etcd: { commands: ['etcd'], sources: [conda('etcd')] },
  promtool: { commands: ['promtool'], sources: [debian('prometheus', 'usr/bin/promtool')] },
  compose: { commands: ['docker-compose'], sources: [conda('docker-compose')] },
  actionlint: { commands: ['actionlint'], sources: [conda('actionlint')] },
  // The images' version of Node.
  node24: { commands: ['node24'], sources: [conda('nodejs=24', 'node')] },
  python: { commands: ['python3'], sources: [conda('python=3.12', 'python3')] },
} satisfies Record<string, { commands: string[]; sources: Source[] }>;

export type Program = keyof typeof programs;

export const installFolder = join(__dirname, '../../.servers');
export const launcherFolder = join(installFolder, 'bin');

export function findCommand(commands: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), launcherFolder];
  return folders.flatMap((folder) => commands.map((command) => join(folder, command))).find((path) => existsSync(path));
}

/** Says which of these programs are absent and how to get them; undefined when all are there. */
export function whyMissing(needed: readonly Program[]): string | undefined {
  const missing = needed.map((program) => programs[program].commands).filter((commands) => !findCommand(commands));
  if (missing.length === 0) return undefined;
  const names = missing.map((commands) => commands.join(' or ')).join(', ');
  return `not on PATH or in .servers: ${names}. "npm run provision" installs what apt-get or micromamba can supply`;
}

export function programPath(program: Program): string {
  const path = findCommand(programs[program].commands);
  if (!path) throw new Error(whyMissing([program]));
  return path;
}
