import {
  type FleetMember,
  type FleetSetup,
  fleetStates,
  type getFleet,
  type Unapplied,
} from '@economizer/contracts/api/fleet';
import type { Answer } from '@economizer/contracts/api/route';
import { dayMs } from '@economizer/format/day';
import { describeSkipped } from '@economizer/levers/skipped';
import { forgottenAfterMs, type Sighting } from './pages';

export type Sighted = Sighting & { repo: string };
export type Fleet = Omit<Answer<typeof getFleet>, 'total'>;

const quietAfterMs = 7 * dayMs;
const reposShown = 10;
const noPolicy =
  'The conversation began without a policy: the service did not answer, or it is older than the adapter.';

/** In the order of each key's first item. */
function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

const distinct = (values: string[]): string[] => [...new Set(values)].sort();

function setupOf({ agent, agentVersion, via, adapterVersion }: Sighting): FleetSetup {
  return { agent, agentVersion, via, adapterVersion };
}

/** `sightings` are one actor's, the newest first. */
function memberOf(sightings: [Sighted, ...Sighted[]], now: number): FleetMember {
  const [{ actor, team, at: lastAt }] = sightings;
  const isQuiet = now - lastAt > quietAfterMs;
  const recent = sightings.filter(({ at }) => (isQuiet ? lastAt : now) - at <= quietAfterMs);
  return {
    actor,
    team,
    state: isQuiet ? 'quiet' : 'reporting',
    lastAt,
    setups: grouped(recent, ({ agent, via }) => [agent, via]).map(([newest]) => setupOf(newest)),
    repositories: distinct(recent.map(({ repo }) => repo)).length,
    unapplied: distinct(recent.flatMap(({ unapplied = {} }) => Object.keys(unapplied))),
  };
}

function unappliedIn(sightings: readonly Sighted[]): Unapplied[] {
  const cases = sightings.flatMap(({ actor, agent, repo, unapplied = {} }) =>
    Object.entries(unapplied).map(([lever, cause]) => ({ actor, repo, kind: { lever, agent, cause } })),
  );
  return grouped(cases, ({ kind }) => kind).map((alike) => {
    const [{ kind }] = alike;
    const repos = distinct(alike.map(({ repo }) => repo));
    return {
      ...kind,
      reason: kind.cause === 'no-policy' ? noPolicy : describeSkipped(kind.lever, kind.cause),
      actors: distinct(alike.map(({ actor }) => actor)).length,
      repositories: repos.length,
      repos: repos.slice(0, reposShown),
    };
  });
}

/** `expected` are those who could report, since they have a token for it. */
export function fleetOf(
  all: readonly Sighted[],
  expected: readonly Pick<Sighting, 'actor' | 'team'>[] | undefined,
  now: number,
): Fleet {
  const sightings = all.filter(({ at }) => now - at <= forgottenAfterMs).sort((a, b) => b.at - a.at);
  const members = grouped(sightings, ({ actor }) => actor).map((own) => memberOf(own, now));
  const seen = new Set(members.map(({ actor }) => actor));
  for (const [{ actor, team }] of grouped(expected ?? [], (each) => each.actor)) {
    if (seen.has(actor)) continue;
    members.push({ actor, team, state: 'silent', lastAt: null, setups: [], repositories: 0, unapplied: [] });
  }
  const [reporting = [], quiet = [], silent = []] = fleetStates.map((state) =>
    members.filter((member) => member.state === state),
  );
  const setups = reporting.flatMap((member) => member.setups);
  const versions = grouped(setups, (setup) => setup).map((alike) => ({ ...alike[0], actors: alike.length }));
  const current = sightings.filter(({ at }) => now - at <= quietAfterMs);
  return {
    counts: { reporting: reporting.length, quiet: quiet.length, silent: expected ? silent.length : null },
    versions: versions.sort((a, b) => a.agent.localeCompare(b.agent) || b.actors - a.actors),
    unapplied: unappliedIn(current).sort((a, b) => b.actors - a.actors),
    members: [...quiet, ...silent, ...reporting],
  };
}
