import { type Attempt, type Command, lineChars } from './detectors/commands';
import { detect } from './detectors/detect';
import type { Evidence, Fact, TaskOrigin } from './fact';

const commandsPerTask = 24;

/** What the proposer keeps of one of the latest tasks. */
export interface RecentTask {
  origin: TaskOrigin;
  commands: Command[];
}

export function hasFailure({ commands }: RecentTask): boolean {
  return commands.some(({ status }) => status === 'failed');
}

const short = (text: string): string => text.slice(0, lineChars);

function shortened({ status, folder, line, names, missing, error, signature }: Command): Command {
  const command: Command = { status, folder: short(folder), line, names: names.map(short) };
  if (status === 'ok') return command;
  if (missing !== undefined) command.missing = short(missing);
  if (error !== undefined) command.error = short(error);
  if (status === 'refused' && signature !== undefined) command.signature = signature;
  return command;
}

const rank = ({ status, role }: Attempt): number => (status !== 'ok' ? 0 : role === 'check' ? 1 : 2);

/** Keeps distinct commands, in order. Where they are too many, failures and checks stay before the others. */
export function recentTask(origin: TaskOrigin, attempts: readonly Attempt[]): RecentTask {
  const distinct = new Map<string, Attempt>();
  for (const each of attempts) {
    const { status, role, folder } = each;
    const isRoutine = status === 'ok' && role !== 'check' && role !== 'other';
    const what = isRoutine ? each.parsed.words : each.line;
    const key = status === 'ok' && folder === '.' ? what : `${what}\n${folder}\n${each.signature ?? status}`;
    if (!distinct.has(key)) distinct.set(key, each);
  }
  let kept = [...distinct.values()];
  if (kept.length > commandsPerTask) {
    const first = new Set(kept.toSorted((a, b) => rank(a) - rank(b)).slice(0, commandsPerTask));
    kept = kept.filter((each) => first.has(each));
  }
  return { origin, commands: kept.map(shortened) };
}

/** Adds a task, or replaces it after a correction. Imported history sorts before live tasks, so it is dropped first. */
export function remember(recent: readonly RecentTask[], task: RecentTask, limit: number): RecentTask[] {
  const isSame = ({ origin }: RecentTask): boolean => origin.task === task.origin.task;
  const tasks = recent.some(isSame) ? recent.map((each) => (isSame(each) ? task : each)) : [...recent, task];
  return tasks.sort((a, b) => Number(b.origin.late) - Number(a.origin.late)).slice(-limit);
}

export function evidenceIn(tasks: readonly RecentTask[], fact: Pick<Fact, 'agent' | 'detector'>): Evidence[] {
  return tasks.flatMap((task) => {
    const { origin } = task;
    const findings = (fact.agent ?? origin.agent) === origin.agent && detect(fact.detector, task.commands);
    return findings ? [{ origin, findings }] : [];
  });
}
