import type { FleetMember, FleetSetup, FleetState, Unapplied } from '@economizer/contracts/api/fleet';
import { type CsvFilters, csvOf } from '@economizer/format/csv';
import { count } from '@economizer/format/figures';

export const stateMeanings: Record<FleetState, string> = {
  reporting: 'A task in the last 7 days',
  quiet: 'One in the last 90 days, and none in the last 7',
  silent: 'A valid token, and no task in 90 days. Told to admins of all repositories',
};

export function describeSource({ via, adapterVersion }: FleetSetup): string {
  return via === 'adapter' && adapterVersion ? `adapter ${adapterVersion}` : via;
}

export function describeSetups({ setups }: FleetMember): string {
  const described = (setup: FleetSetup): string =>
    `${[setup.agent, setup.agentVersion].filter(Boolean).join(' ')} (${describeSource(setup)})`;
  return setups.map(described).join(', ');
}

/** What follows so many of its repositories' names. */
export function moreRepositories({ repositories }: Unapplied, shown: number): string {
  return repositories > shown ? ` and ${count(repositories - shown)} more` : '';
}

export function fleetCsv(members: readonly FleetMember[], filters: CsvFilters): string {
  const rows = members.map((member) => [
    member.actor,
    member.name ?? null,
    member.team ?? null,
    member.state,
    member.lastAt === null ? null : new Date(member.lastAt).toISOString(),
    describeSetups(member),
    member.repositories,
    member.unapplied.join(' '),
  ]);
  const header = ['actor', 'name', 'team', 'state', 'last_report', 'agents', 'repositories', 'levers_not_applied'];
  return csvOf(header, rows, filters);
}
