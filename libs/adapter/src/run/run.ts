import { agentCalled, agents } from '../agents/registry';
import { isDisabled } from '../disabled';
import { attempt } from '../files';
import { hostVariable, socketIn } from '../host/address';
import { hookServer } from '../host/server';
import { launcherVariable, withoutLaunchers } from '../install/launcher';
import { Child, type Exit } from './child';
import { prepareLaunch } from './launch';
import { type Peeked, peekStdin } from './stdin';
import { joinedIfShared, passOnWithout } from './stdout';
import type { Supervisor } from './supervisor';

export interface RunRequest {
  program: string;
  args: string[];
  verify?: string;
  taskIdFile?: string;
  /** Tells the person something, apart from the agent's output. */
  say: (message: string) => void;
}

function report(error: unknown): undefined {
  if (process.env.ECONOMIZER_DEBUG) console.error(error);
}

function start(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  { taken }: Peeked,
  isFiltered = false,
): Child {
  const [file, words] = isFiltered ? joinedIfShared(program, args) : [program, args];
  const child = new Child(file, words, {
    env,
    stdio: [taken ? 'pipe' : 'inherit', isFiltered ? 'pipe' : 'inherit', 'inherit'],
  });
  const { stdin } = child.process;
  if (taken && stdin) {
    stdin.on('error', () => undefined).write(Buffer.concat(taken));
    process.stdin.pipe(stdin);
  }
  return child;
}

/** Runs an agent under its policy. Whatever fails on our side, the agent runs as the user asked. */
export async function run(request: RunRequest): Promise<Exit> {
  const { program, args, say } = request;
  const env = withoutLaunchers(process.env);
  if (isDisabled(env)) return start(program, args, env, {}).exit;
  const agent = agentCalled(program);
  if (!agent) {
    say(
      `"${program}" is no agent that Economizer knows. Name one of: ${agents.map((each) => each.program).join(', ')}.`,
    );
    return { code: 2 };
  }
  process.on('uncaughtException', report);

  const line = { args, env, cwd: process.cwd() };
  const invocation = attempt(() => agent.read(line));
  const wantsStdin = invocation?.mode === 'headless' && invocation.task === undefined;
  const peeked: Peeked = (wantsStdin && (await peekStdin().catch(report))) || {};
  const given = { program, task: invocation?.task ?? peeked.text, chosen: !process.env[launcherVariable] };
  const prepared = invocation && (await prepareLaunch(agent, line, invocation, given).catch(report));
  if (!prepared) return start(program, args, env, peeked).exit;

  const { launch, scratch } = prepared;
  if (launch.notice) say(launch.notice);
  const socket = socketIn(scratch);
  // With no socket of this run's, installed hooks must still not open the conversation a second time.
  const hosted = { ...env, ...launch.env, [hostVariable]: `${agent.name} ${socket}` };
  if (scratch) hookServer(async (_, hook) => (await supervising)?.host.hook(hook)).listen(socket);
  const startedAt = Date.now();
  const remarks = launch.remarks && !process.stdout.isTTY ? launch.remarks : undefined;
  const child = start(program, launch.args, hosted, peeked, remarks !== undefined);
  const { stdout } = child.process;
  const passing = remarks && stdout && passOnWithout(remarks, stdout).catch(report);

  // Only now does the heavy part load, while the agent starts up.
  const supervising: Promise<Supervisor | undefined> = new Promise((resolve) => setImmediate(resolve))
    .then(() => import('./supervisor'))
    .then(({ Supervisor }) => new Supervisor(agent, { ...line, startedAt }, prepared, child, request))
    .catch(report);
  const exit = await child.exit;
  // A program that a signal has orphaned could hold the pipe for long.
  if (!exit.signal) await passing;
  return (await supervising)?.finish(exit) ?? exit;
}
