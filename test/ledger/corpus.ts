import type { Digest } from '@economizer/contracts/digest';
import { digestOf } from '@economizer/traces/digest/digest';
import { readHistory } from '@economizer/traces/history/history';
import { corpusSet, type corpusSets } from '../harness/corpus';
import { fleet } from './tasks';

type SetName = (typeof corpusSets)[number];

const read = new Map<SetName, { repo: string; tasks: Digest[] }[]>();

export function corpusRepositories(name: SetName) {
  if (!read.has(name)) {
    const { folder, labels } = corpusSet(name);
    const { repos } = readHistory([folder], { labels });
    read.set(
      name,
      repos.map(({ repo, tasks }) => ({ repo, tasks: tasks.map((part) => digestOf(part, fleet)) })),
    );
  }
  return read.get(name)!;
}

export function corpusTasks(...names: SetName[]): Digest[] {
  return names.flatMap((name) => corpusRepositories(name).flatMap(({ tasks }) => tasks));
}
