import type { Mode } from '@economizer/contracts/names';
import type { Assignment } from '@economizer/contracts/trace';
import type { AgentContext } from '@economizer/levers/binding';
import type { Fields } from '@economizer/traces/fields';
import type { Host, Launched } from '../host/host';
import type { Change } from '../install/changes';
import type { Env } from '../options';
import type { PinnedPlan } from '../policy/pin';
import type { Exit } from '../run/child';
import type { OutputFilter } from '../run/output-filter';

/** The agent's process as the user asked for it. */
export interface CommandLine {
  args: readonly string[];
  env: Env;
  cwd: string;
}

/** How a task goes on in its conversation, in a new process. A headless one is given the prompt on standard input. */
export interface Retry {
  /** The user's own command line, made to do that. */
  args(conversation: string, prompt: string): string[];
  /** For an agent that cannot resume an unanswered conversation: the command line that takes the task on standard input. */
  anew?: string[];
  /** For output that is a stream of events. Any other is the result as a whole. */
  stream?: {
    /** The lines with which the agent ends its output. */
    closing: RegExp;
    /** What to print for a line of a later attempt, so that all attempts read as one. */
    later(line: string, attempt: number): string;
  };
}

/** A request that the provider refused, or left unanswered. */
export interface Refusal {
  /** Where it is not known, the refusal is remembered under the lever's value. */
  model?: string;
  /** It was the conversation's first, and no lack of capacity was the cause. */
  isLasting: boolean;
}

/** What a command line means. */
export interface Invocation {
  mode: Mode;
  /** The task, where the arguments hold it. A headless task that they do not hold is looked for on standard input. */
  task?: string;
  /** Headless, the agent adds what is piped to a task that the arguments hold. */
  addsStdin?: boolean;
  /** Headless, it takes one task after another from a program, which may end it with a signal. */
  hasStreamedTasks?: boolean;
  /** Another program sends it prompts. That may be an editor, with a person at it. */
  isDriven?: boolean;
  /** Where the agent works, if a flag moves it. */
  cwd?: string;
  /** `latest`: the one last opened in this folder. `unknown`: the person will pick it, so nothing is planned yet. */
  resumes?: { id: string } | 'latest' | 'unknown';
  /** The id that the conversation will have, where that is known before launch. */
  conversation?: string;
  /** Absent where the task could not go on in a new process. */
  retry?: Retry;
  /** What decides which levers this launch can take. */
  context: Omit<AgentContext, 'mode' | 'canAddFlags'>;
  /** Tools that flags or the task, which may have been piped, imply. One that the arguments or the task name is kept already. */
  keeps?: (tool: string, task: string) => boolean;
}

export interface LaunchRequest extends CommandLine {
  invocation: Invocation;
  plan: PinnedPlan;
  /** A private folder that lasts for the run. Absent where the disk refuses it: no hook can then reach a host. */
  scratch?: string;
}

/** What was really put in force. */
export type Applied = Partial<Pick<Assignment['applied'], 'maskedTools'>> & {
  /** A flag carries the skills and instructions, so no hook is to give them again. */
  isBriefed?: boolean;
};

export interface Launch {
  args: string[];
  /** Added to the user's environment. */
  env?: Env;
  applied: Applied;
  /** Printed on standard error, for what this run cannot do. */
  notice?: string;
  /** A script that reads the agent's output does not get these. */
  remarks?: OutputFilter;
}

/** One call of a hook or plugin. */
export interface Hook {
  event: string;
  payload: Fields;
  /** Of the agent's process, where the hook sent it; else the host's own. */
  env: Env;
  hasOwnEnv: boolean;
}

/** Turns the agent's hooks into calls on conversations. One serves all conversations of a host. */
export interface Translator {
  /** The answer goes back as JSON, an array as JSON lines, and text as it is. If this throws, the hook prints nothing. */
  hook(hook: Hook): Promise<unknown>;
  /** Under `run`, once the agent has started: the place to find a transcript that no hook will name. */
  started?(run: Launched): void | Promise<void>;
  /** Under `run`, once it has exited and before its conversations are closed. It may tell the person what the run lacked. */
  exited?(run: Launched, say: (message: string) => void): void | Promise<void>;
  /** Under a headless `run`, for an agent that gives up when refused: whether that has happened to this attempt. */
  refusalSince?(since: number, deadlineMs: number): Promise<Refusal | undefined>;
  /** In its place, for an agent that always exits by itself: whether a failed request has ended this attempt. */
  wasRefused?(exit: Exit): boolean;
  /** Takes a lever's value out of a conversation that would keep it. The agent has exited. */
  reset?(run: Launched, conversation: string, lever: string): Promise<unknown> | undefined;
  /** The process that a stop must signal, where the one that `run` started passes no signals on. */
  pidOf?(run: Launched, conversation: string): number | undefined;
}

/** Where to install: for the user, for the repository at `root`, or for every user from the folder `managed`. */
export interface InstallTarget {
  env: Env;
  home: string;
  root?: string;
  managed?: string;
}

export interface Finding {
  level: 'ok' | 'warning' | 'problem';
  detail: string;
  fix?: string;
}

/** The server for an agent's own OpenTelemetry. Without a token, each person's own is used. */
export interface Exporter {
  url: string;
  token?: string;
}

/** How an administrator installs for every user. */
export interface RollOut {
  /** Where the agent reads its managed settings. */
  folder: string;
  /** What that folder needs, written to this one. */
  changes(folder: string, env: Env, exporter?: Exporter): Change[];
  /** Absent where the service cannot read the agent's telemetry. */
  telemetry?: {
    /** What it holds beside usage, whatever its settings. */
    text?: 'tool' | 'task';
    /** Whether the organisation has settings for it, which ours would silently override. */
    isSet?(folder: string): boolean;
  };
  /** Whether the files name the folder that they were written to, which must then stay where it is. */
  namesItsFolder?: boolean;
}

export interface Installer {
  changes(target: InstallTarget): Change[];
  /** Runs an install or an uninstall, and mends what its edits would break for the user's own hooks. */
  around?<T>(target: InstallTarget, work: () => T): T;
  /** What the person must still do or know. */
  advice?: string;
  /** Whether masks need flags at launch, so that `install --launcher` has something to offer. */
  needsLauncher?: boolean;
  /** For `doctor`: whatever would keep the installed hooks from running. */
  check?(target: InstallTarget): Finding[] | Promise<Finding[]>;
  /** For `install` and `doctor`: what the machine's policy and settings take away, installed or not. */
  checkPolicy?(target: InstallTarget): Promise<Finding[]>;
  /** Absent for an agent that has no managed settings. */
  managed?: RollOut;
}

/** A call of the agent that starts no conversation. It passes if it exits 0 and prints all that it `lists`. */
export interface Probe {
  args: string[];
  lists?: string[];
  /** Set to an empty folder, so that the user's own settings cannot fail it. */
  homeVariable?: string;
}

/** One agent. This much loads before the agent starts, so it imports nothing heavy; the rest loads on demand. */
export interface Agent {
  /** As policies and traces name it. */
  name: string;
  title: string;
  program: string;
  /** The variable that names another folder for its settings, and so another profile. */
  profileVariable?: string;
  /** The version that the tests drive. */
  testedVersion: string;
  /** Whether another version takes the flags that `launch` adds; `masks` where those can be left out alone. */
  probes?: { start: Probe; masks?: Probe };
  /** Undefined for a command line that starts no conversation, such as `--help`: it runs untouched. */
  read(line: CommandLine): Invocation | undefined;
  /** If this throws, the agent starts as the user asked. */
  launch(request: LaunchRequest): Launch | Promise<Launch>;
  /** For an agent that no hook can stop: `run` sends this at once. Others get SIGINT only if they run on. */
  stopSignal?: NodeJS.Signals;
  translator(host: Host): Promise<Translator>;
  installer(): Promise<Installer>;
}
