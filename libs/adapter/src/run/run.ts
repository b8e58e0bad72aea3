import type { Launch } from '../agents/agent';
import { agentCalled, agents } from '../agents/registry';
import { isDisabled } from '../disabled';
import { stoppedExitCode } from '../exit-code';
import { attempt } from '../files';
import { hostVariable, socketIn } from '../host/address';
import { hookServer } from '../host/server';
import { isCi } from '../options';
import { launcherVariable, withoutLaunchers } from '../install/launcher';
import type { Exit } from './child';
import { HeldOutput } from './held-output';
import { prepareLaunch } from './launch';
import { type Running, start } from './start';
import { findTask } from './stdin';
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

/** Runs an agent under its policy. Whatever fails on our side, the agent runs as the user asked. */
export async function run(request: RunRequest): Promise<Exit> {
  const { program, args, say } = request;
  const env = withoutLaunchers(process.env);
  if (isDisabled(env)) return start(program, { args, env }).exit;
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
  const given = { program, task: peeked.task, chosen: !process.env[launcherVariable], isVerified: !!request.verify };
  const prepared = invocation && (await prepareLaunch(agent, line, invocation, given).catch(report));
  if (!prepared) return start(program, { args, env }, peeked).exit;

  const { launch, scratch, setup } = prepared;
  // An editor finds the launcher on the PATH as it would the agent, and a cap never stops a person.
  const mayBePerson = invocation.isDriven && !given.chosen && !isCi(env);
  if (setup.capReached && invocation.mode === 'headless' && !mayBePerson) {
    say(`${agent.title} was not started. ${setup.capReached}`);
    return { code: stoppedExitCode };
  }
  if (launch.notice) say(launch.notice);
  const socket = socketIn(scratch);
  // With no socket of this run's, installed hooks must still not open the conversation a second time.
  const hosted = (each: Launch): Launch => ({
    ...each,
    env: { ...env, ...each.env, [hostVariable]: `${agent.name} ${socket}` },
  });
  if (scratch) hookServer(async (_, hook) => (await supervising)?.host.hook(hook)).listen(socket);
  const startedAt = Date.now();
  const mayRetry = Object.keys(setup.pin.plan.values).some((lever) => setup.levers.bindingOf(lever)?.retry);
  const held =
    mayRetry && setup.levers.context.canRetry && !process.stdout.isTTY
      ? new HeldOutput(invocation.retry?.stream)
      : undefined;
  const { child, exit } = start(program, hosted(launch), { taken: peeked.taken, held });
  const restart = (next: Launch, prompt?: string): Running => {
    held?.discard();
    return start(program, hosted(next), { prompt, held });
  };

  // Only now does the heavy part load, while the agent starts up.
  const supervising: Promise<Supervisor | undefined> = new Promise((resolve) => setImmediate(resolve))
    .then(() => import('./supervisor'))
    .then(
      ({ Supervisor }) => new Supervisor(agent, { ...line, startedAt }, prepared, { child, exit, restart }, request),
    )
    .catch(report);
  await exit;
  try {
    return await ((await supervising)?.finish() ?? exit);
  } finally {
    await held?.release();
  }
}
