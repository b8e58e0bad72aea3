import { type Attempt, type Command, lineChars } from './detectors/commands';
import { detect } from './detectors/detect';
import type { Evidence, Fact, Witness } from './fact';

const commandsPerTask = 24;

type Failure = Pick<Command, 'missing' | 'error' | 'signature'>;

/** Commands are most of the proposer's state, which is stored after every few tasks, so they go without field names. */
type KeptCommand = [status: Command['status'], folder: string, line: string, names: string[], failure?: Failure];

/** What the proposer keeps of one of the latest tasks. */
export interface RecentTask {
  witness: Witness;
  commands: KeptCommand[];
}

export function commandsOf({ commands }: RecentTask): Command[] {
  return commands.map(([status, folder, line, names, failure]) => ({ names, line, folder, status, ...failure }));
}

export function hasFailure({ commands }: RecentTask): boolean {
  return commands.some(([status]) => status === 'failed');
}

const short = (text: string): string => text.slice(0, lineChars);

export function keptCommand({ status, folder, line, names, missing, error, signature }: Command): KeptCommand {
  if (status === 'ok') return [status, short(folder), line, names.map(short)];
  const failure: Failure = {};
  if (missing !== undefined) failure.missing = short(missing);
  if (error !== undefined) failure.error = short(error);
  if (status === 'refused' && signature !== undefined) failure.signature = signature;
  return [status, short(folder), line, names.map(short), failure];
}

const rank = ({ status, role }: Attempt): number => (status !== 'ok' ? 0 : role === 'check' ? 1 : 2);

/** Keeps distinct commands, in order. Where they are too many, failures and checks stay before the others. */
export function recentTask(witness: Witness, attempts: readonly Attempt[]): RecentTask {
  const distinct = new Map<string, Attempt>();
  for (const each of attempts) {
    const { status, role, folder } = each;
    const isRoutine = status === 'ok' && role !== 'check' && role !== 'other';
    const what = isRoutine ? each.spelling.words : each.line;
    const key = status === 'ok' && folder === '.' ? what : `${what}\n${folder}\n${each.signature ?? status}`;
    if (!distinct.has(key)) distinct.set(key, each);
  }
  let kept = [...distinct.values()];
  if (kept.length > commandsPerTask) {
    const first = new Set(kept.toSorted((a, b) => rank(a) - rank(b)).slice(0, commandsPerTask));
    kept = kept.filter((each) => first.has(each));
  }
  return { witness, commands: kept.map(keptCommand) };
}

/** Adds a task, or replaces it after a correction. Late history makes room first, and sorts before live tasks. */
export function remember(recent: readonly RecentTask[], task: RecentTask, limit: number): RecentTask[] {
  const isSame = ({ witness }: RecentTask): boolean => witness.task === task.witness.task;
  const tasks = recent.some(isSame) ? recent.map((each) => (isSame(each) ? task : each)) : [...recent, task];
  return tasks.sort((a, b) => Number(b.witness.late) - Number(a.witness.late)).slice(-limit);
}

export function evidenceIn(tasks: readonly RecentTask[], fact: Pick<Fact, 'agent' | 'detector'>): Evidence[] {
  return tasks.flatMap((task) => {
    const { witness } = task;
    const findings = (fact.agent ?? witness.agent) === witness.agent && detect(fact.detector, commandsOf(task));
    return findings ? [{ witness, findings }] : [];
  });
}
