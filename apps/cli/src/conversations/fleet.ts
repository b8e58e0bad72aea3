import { exportFleet, type FleetState, getFleet, largestFleetPage } from '@economizer/contracts/api/fleet';
import type { Answer } from '@economizer/contracts/api/route';
import { count } from '@economizer/format/figures';
import { utcMinute } from '@economizer/format/time';
import { describeSetups, describeSource, moreRepositories, stateMeanings } from '@economizer/ledger/fleet/wording';
import { groupName } from '@economizer/ledger/reports/wording';
import { connect } from '../server/connect';
import { filterOf, type FilterOptions } from '../terminal/filter-options';
import { type JsonOption, report } from '../terminal/report';
import { renderSections, type Section } from '../terminal/sections';

interface FleetOptions extends JsonOption, FilterOptions {
  state?: FleetState;
  csv?: boolean;
}

function fleetView({ counts, versions, unapplied, members, total }: Answer<typeof getFleet>): string {
  const sections: Section[] = [
    {
      title: 'Fleet',
      figures: Object.entries(counts).map(([state, actors]) => ({
        label: state,
        value: count(actors),
        detail: stateMeanings[state as FleetState],
      })),
    },
    {
      title: 'Versions',
      header: ['agent', 'version', 'reports by', 'actors'],
      rows: versions.map((each) => [
        each.agent,
        each.agentVersion ?? 'unknown',
        describeSource(each),
        count(each.actors),
      ]),
    },
    {
      title: 'Levers that could not be applied',
      endsInProse: true,
      header: ['lever', 'agent', 'actors', 'why, and where'],
      rows: unapplied.map((each) => [
        each.lever,
        each.agent,
        count(each.actors),
        `${each.reason} In ${each.repos.join(', ')}${moreRepositories(each, each.repos.length)}.`,
      ]),
    },
    {
      title: 'Actors',
      note:
        members.length < total ? `The first ${count(members.length)} of ${count(total)}; --csv has all.` : undefined,
      header: ['actor', 'team', 'state', 'last report (UTC)', 'agents'],
      rows: members.map((member) => [
        groupName({ key: member.actor, name: member.name }) ?? '',
        member.team ?? '-',
        member.state,
        member.lastAt === null ? '-' : utcMinute(member.lastAt),
        describeSetups(member),
      ]),
    },
  ];
  return renderSections(sections.filter((section) => !('rows' in section) || section.rows.length > 0));
}

export async function fleet(options: FleetOptions): Promise<void> {
  const query = { ...filterOf(options), state: options.state };
  if (options.csv) process.stdout.write(await connect().call(exportFleet, { query }));
  else report(options, await connect().call(getFleet, { query: { ...query, limit: largestFleetPage } }), fleetView);
}
