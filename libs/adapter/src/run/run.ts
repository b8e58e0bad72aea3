import { agentCalled, agents } from '../agents/registry';
import { isDisabled } from '../disabled';
import { attempt } from '../files';
import { hostVariable, socketIn } from '../host/address';
import { hookServer } from '../host/server';
import { launcherVariable, withoutLaunchers } from '../install/launcher';
import { Child, type Exit } from './child';
import { prepareLaunch } from './launch';
import { joinedIfShared, passOnWithout, type OutputFilter } from './output-filter';
import { findTask, type PipedInput } from './stdin';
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
  { taken }: PipedInput,
  filtered?: OutputFilter['on'],
): Child {
  const [file, words] = filtered ? joinedIfShared(program, args, filtered) : [program, args];
  const piped = [taken !== undefined, filtered === 'stdout', filtered === 'stderr'];
  const child = new Child(file, words, { env, stdio: piped.map((isPiped) => (isPiped ? 'pipe' : 'inherit')) });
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
  const peeked = (invocation && (await findTask(invocation).catch(report))) ?? {};
  const given = { program, task: peeked.task, chosen: !process.env[launcherVariable] };
  const prepared = invocation && (await prepareLaunch(agent, line, invocation, given).catch(report));
  if (!prepared) return start(program, args, env, peeked).exit;

  const { launch, scratch } = prepared;
  if (launch.notice) say(launch.notice);
  const socket = socketIn(scratch);
  // With no socket of this run's, installed hooks must still not open the conversation a second time.
  const hosted = { ...env, ...launch.env, [hostVariable]: `${agent.name} ${socket}` };
  if (scratch) hookServer(async (_, hook) => (await supervising)?.host.hook(hook)).listen(socket);
  const startedAt = Date.now();
  const remarks = launch.remarks && !process[launch.remarks.on].isTTY ? launch.remarks : undefined;
  const child = start(program, launch.args, hosted, peeked, remarks?.on);
  const output = remarks && child.process[remarks.on];
  const passing = output && passOnWithout(remarks, output).catch(report);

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
