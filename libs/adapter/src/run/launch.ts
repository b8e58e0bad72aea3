import { mkdtempSync, rmSync } from 'node:fs';
import type { Agent, CommandLine, Invocation, Launch } from '../agents/agent';
import { prepare, type Setup } from '../conversation/prepare';
import { attempt } from '../files';
import { socketFolder } from '../host/address';
import { AgentLevers } from '../policy/levers';
import { emptyPin, namedIn } from '../policy/pin';
import { Pins } from '../policy/pins';
import { refusalsOf } from '../policy/refusals';
import { Service } from '../service/service';
import { type FlagSupport, flagSupportOf } from './probe';

export interface Prepared {
  invocation: Invocation;
  setup: Setup;
  launch: Launch;
  scratch?: string;
  task?: string;
  /** The launch of another command line, under the plan as it is by then. */
  relaunch?: (args: string[]) => Promise<Launch>;
}

const unreadTaskNotice =
  'No tool is masked: standard input is too long or has not ended, and may name any. Redirect it from a small file or /dev/null.';

/** `task` is undefined where a headless task could not be seen: it might name any tool, so none is masked. */
export async function prepareLaunch(
  agent: Agent,
  line: CommandLine,
  invocation: Invocation,
  { program, task, chosen, isVerified }: { program: string; task?: string; chosen: boolean; isVerified: boolean },
): Promise<Prepared | undefined> {
  const { mode, resumes, context, cwd = line.cwd } = invocation;
  const service = new Service(line.env);
  const refusals = refusalsOf(service.options.home, agent.name);
  const canGoOn = !resumes && invocation.retry !== undefined;
  const levers = new AgentLevers(agent.name, {
    ...context,
    mode,
    canAddFlags: true,
    canRetry: canGoOn && mode === 'headless',
    canRestart: canGoOn && mode === 'interactive',
    isResumed: !!resumes,
    isVerified,
    refusals,
  });
  const named = namedIn(...line.args, task);
  const isTaskUnread = mode === 'headless' && task === undefined;
  let support: FlagSupport | undefined;
  const settling = flagSupportOf(agent, program, line, service.options).then((found) => (support = found));
  let unmasked: string | undefined;
  const keeps = (tool: string): boolean => {
    if (isTaskUnread) unmasked = unreadTaskNotice;
    return isTaskUnread || support === 'no-masks' || named(tool) || (invocation.keeps?.(tool, task ?? '') ?? false);
  };
  const latest = resumes === 'latest' ? new Pins(service.options.home, agent.name).latestIn(cwd) : undefined;
  const conversation = typeof resumes === 'object' ? resumes.id : (latest ?? invocation.conversation);

  const setup = await prepare(service, {
    agent: agent.name,
    mode,
    cwd,
    conversation,
    isNew: !resumes,
    task,
    args: line.args,
    levers,
    keeps,
    chosen,
    settling,
  });
  if (!setup) return undefined;
  const scratch = attempt(() => mkdtempSync(`${socketFolder(line.env)}/run-`));
  if (scratch) process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const launching = async (given: CommandLine, meaning = agent.read(given) ?? invocation): Promise<Launch> => {
    const { plan } = setup.pin;
    const launch = await agent.launch({ ...given, invocation: meaning, plan, scratch });
    const { args, env } = levers.changesFor(plan.values);
    return { ...launch, args: [...args, ...launch.args], env: { ...launch.env, ...env } };
  };
  const launch = support === 'none' ? undefined : await launching(line, invocation).catch(() => undefined);
  const unsupported = support === 'all' ? undefined : unsupportedNotice(agent, support);
  if (launch)
    return {
      invocation,
      setup,
      launch: { ...launch, notice: launch.notice ?? unsupported ?? unmasked },
      scratch,
      task,
      relaunch: (args) => launching({ ...line, args }),
    };
  // With nothing applied, the conversation belongs to neither arm.
  return {
    invocation,
    setup: { ...setup, pin: emptyPin() },
    launch: { args: [...line.args], applied: {}, notice: unsupported },
  };
}

function unsupportedNotice({ title, testedVersion }: Agent, support?: FlagSupport): string {
  const loss = support === 'no-masks' ? 'no tool is masked' : 'this run gets no policy';
  return `This version of ${title} may refuse Economizer's flags, so ${loss}. Use ${testedVersion}, or update Economizer.`;
}
