import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cliPath } from '../../harness/cli';
import { responderOf, type Script, startModel, totalUsage } from '../../harness/model/server';
import { scratchFolder } from '../../harness/scratch';
import type { Driver } from './driver';
import { startLine } from './line';

/** The pinned agents and Node, and nothing of the person's who runs the tests. */
const agentPath = [join(__dirname, '../node_modules/.bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(
  delimiter,
);

export type World = Awaited<ReturnType<typeof newWorld>>;

export interface Launching {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  /** Options of `run` itself. */
  options?: string[];
}

/** The text of every file below a folder. */
export function filesBelow(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
}

/** A fresh home, a new repository under an awkward path, a scripted model, and a line to the service. */
export async function newWorld(driver: Driver, service: { url: string; token: string }, { userInfo = '' } = {}) {
  const [model, line] = await Promise.all([startModel(), startLine(service.url)]);
  const top = scratchFolder();
  const [home, folder, own] = [join(top, 'home'), join(top, 'my répo 仓库'), join(top, 'adapter')];
  for (const each of [home, folder, own]) mkdirSync(each);
  const repo = `example.com/acme/${randomUUID().slice(0, 8)}`;
  const gitWith = (env: object, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: folder,
      env: { PATH: agentPath, HOME: home, ...env },
      stdio: 'pipe',
    });
  const git = (...args: string[]) => gitWith({}, ...args);
  git('init');
  // Git's times are in seconds, so a conversation that opens at once would count this commit as its own.
  gitWith(
    { GIT_COMMITTER_DATE: new Date(Date.now() - 60_000).toISOString() },
    'commit',
    '--allow-empty',
    '-m',
    'Start',
  );
  git('remote', 'add', 'origin', `https://${userInfo}${repo}.git`);

  const env: Record<string, string> = {
    PATH: agentPath,
    HOME: home,
    LANG: 'C.UTF-8',
    ECONOMIZER_HOME: own,
    ECONOMIZER_URL: line.url,
    ECONOMIZER_TOKEN: service.token,
    // A loaded machine must not turn a healthy service into a late one.
    ECONOMIZER_DEADLINE_MS: '20000',
    ECONOMIZER_FLUSH_MS: '20000',
    ...driver.configure({ home, modelUrl: model.url }),
  };

  /** `prefix` goes before every command of this world: see `manage`. */
  const machine = { prefix: [] as string[] };

  function start(program: string, args: string[], { cwd = folder, input, ...launching }: Launching = {}) {
    driver.tidy?.(home);
    const [file = program, ...words] = [...machine.prefix, program, ...args];
    const child = spawn(file, words, {
      cwd,
      env: { ...env, ...launching.env },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    child.stdin?.end(input);
    const ended = Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'close')]);
    return Object.assign(
      ended.then(([stdout, stderr]) => ({ code: child.exitCode, signal: child.signalCode, stdout, stderr })),
      { child },
    );
  }
  const isMain = driver.isMain ?? (() => true);
  const requests = () => model.requests.filter(isMain);

  return {
    ...{ driver, service, model, line, top, home, folder, repo, env, machine, git, start, requests },
    /** Sets the script for the task's own requests, and forgets all earlier requests. */
    play(script: Script = []) {
      const respond = responderOf(script);
      model.play((request) => (isMain(request) ? respond(request) : { text: 'A title' }));
    },
    /** For the task's own requests, which are all that a transcript has. `model.billed` is for all. */
    billed: () => totalUsage(requests().map((request) => request.billed)),
    /** The agent by itself, with whatever has been installed. */
    alone: (args: string[], launching?: Launching) => start(driver.program, args, launching),
    run: (args: string[], launching?: Launching) =>
      start(
        process.execPath,
        [cliPath, 'run', ...(launching?.options ?? []), '--', driver.program, ...args],
        launching,
      ),
    economizer: (...args: string[]) => start(process.execPath, [cliPath, ...args], { input: '' }),
    stop: () => Promise.all([model.stop(), line.stop()]),
  };
}
