import type { Place, StoredVersion } from '@economizer/contracts/api/policy';
import type { Policy } from '@economizer/contracts/policy';
import { wasImposed } from '../notices';

// A history lists, oldest first, each time that the policy of one agent and mode changed. So a version that returns is
// in it again. Places that went through the same change share an entry.

const kept = 50;
/** For one entry. Some CI systems put a build number in a job's name. */
const placesKept = 100;

export function placesOf({ environment, workload, alsoServed = [] }: StoredVersion): Place[] {
  return [{ environment, workload }, ...alsoServed];
}

/** The entries of one place, oldest first. */
export function historyOf(history: readonly StoredVersion[], { environment, workload }: Place): StoredVersion[] {
  return history.filter((entry) =>
    placesOf(entry).some((each) => each.environment === environment && each.workload === workload),
  );
}

/** What the entry's places had before it. */
export function entryBefore(history: readonly StoredVersion[], entry: StoredVersion): StoredVersion | undefined {
  return historyOf(history.slice(0, history.indexOf(entry)), entry).at(-1);
}

/** Undefined where the place has this version already. */
export function withServed(history: StoredVersion[] = [], served: StoredVersion): StoredVersion[] | undefined {
  const { version } = served.policy;
  const last = historyOf(history, served).at(-1);
  if (last?.policy.version === version) return undefined;
  const same = history
    .slice(last ? history.indexOf(last) + 1 : 0)
    .findLast(
      (entry) =>
        entry.policy.version === version && entryBefore(history, entry)?.policy.version === last?.policy.version,
    );
  if (!same) return thinned([...history, served]);
  const { environment, workload } = served;
  same.alsoServed = [...(same.alsoServed ?? []), { environment, workload }].slice(-placesKept);
  return history;
}

/** Drops one entry from a full history, by preference one that differs from the next only in its turn budget. */
function thinned(history: StoredVersion[]): StoredVersion[] {
  if (history.length <= kept) return history;
  const gists = history.map(({ policy: { skills, maskedTools, values, levers } }) =>
    JSON.stringify([skills, maskedTools, values, levers]),
  );
  const least = gists.slice(0, kept - 10).findIndex((gist, index) => gist === gists[index + 1]);
  return history.toSpliced(Math.max(0, least), 1);
}

/**
 * Of one place's entries, the one that a rollback restores by default: the last before what the place gets now. A frozen
 * policy steps back from where its version first stood, and what a pause or a rollback imposed is passed over.
 */
export function previousEntry(
  entries: readonly StoredVersion[],
  current: Policy,
  frozen?: Policy,
): StoredVersion | undefined {
  const learned = entries.filter(({ policy }) => !wasImposed(policy));
  const end = frozen ? learned.findLastIndex(({ policy }) => policy.version === frozen.version) : learned.length;
  return learned.slice(0, Math.max(0, end)).findLast(({ policy }) => policy.version !== current.version);
}
