import type { Command } from './detectors/commands';
import { detect } from './detectors/detect';
import type { Evidence, Fact, Witness } from './fact';

/** What the proposer keeps of one of the latest tasks. */
export interface RecentTask {
  witness: Witness;
  commands: Command[];
}

/** Adds a task, or replaces it after a correction. Late history makes room first, and sorts before live tasks. */
export function remember(recent: readonly RecentTask[], task: RecentTask, limit: number): RecentTask[] {
  const isSame = ({ witness }: RecentTask): boolean => witness.task === task.witness.task;
  const tasks = recent.some(isSame) ? recent.map((each) => (isSame(each) ? task : each)) : [...recent, task];
  return tasks.sort((a, b) => Number(b.witness.late) - Number(a.witness.late)).slice(-limit);
}

export function evidenceIn(tasks: readonly RecentTask[], fact: Pick<Fact, 'agent' | 'detector'>): Evidence[] {
  return tasks.flatMap(({ witness, commands }) => {
    const findings = (fact.agent ?? witness.agent) === witness.agent && detect(fact.detector, commands);
    return findings ? [{ witness, findings }] : [];
  });
}
