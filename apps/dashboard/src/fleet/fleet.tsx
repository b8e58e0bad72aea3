import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { exportFleet, type FleetQuery, fleetStates, getFleet, type Unapplied } from '@economizer/contracts/api/fleet';
import type { Answer } from '@economizer/contracts/api/route';
import { count } from '@economizer/format/figures';
import { localTime } from '@economizer/format/time';
import { describeSetups, describeSource, moreRepositories, stateMeanings } from '@economizer/ledger/fleet/wording';
import { useFoundRepos } from '../conversations/list';
import { Page } from '../frame/page';
import { repositoryLink, useAddress } from '../parts/address';
import { Badge, Card, Empty, Sentence, Stat } from '../parts/card';
import { Choice, Search } from '../parts/filters';
import { Pager, type Paging, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { GroupChoice, useFilter } from '../savings/filter';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';

type Fleet = Answer<typeof getFleet>;

const states = {
  reporting: { label: 'Reporting', tone: 'good' },
  quiet: { label: 'Gone quiet', tone: 'warn' },
  silent: { label: 'No report', tone: 'plain' },
} as const;

const reposShown = 3;

function Where({ of }: { of: Unapplied }): ReactNode {
  return (
    <p className="quiet">
      In{' '}
      {of.repos.slice(0, reposShown).map((repo, place) => (
        <span key={repo}>
          {place > 0 && ', '}
          <Link to={repositoryLink(repo, 'policy')}>{repo}</Link>
        </span>
      ))}
      {moreRepositories(of, reposShown)}.
    </p>
  );
}

function UnappliedLevers({ unapplied }: Fleet): ReactNode {
  return (
    <Card title="Levers that could not be applied" note="In an actor's newest conversation of the last 7 days.">
      <Table
        label="Levers not applied"
        rows={unapplied}
        columns={[
          { head: 'Lever', cell: ({ lever }) => lever },
          { head: 'Agent', cell: ({ agent }) => agent },
          {
            head: 'Why, and where',
            kind: 'text',
            cell: (row) => (
              <>
                <Sentence text={row.reason} />
                <Where of={row} />
              </>
            ),
          },
          { head: 'Actors', kind: 'number', cell: ({ actors }) => count(actors) },
        ]}
        empty={<Empty title="None">No adapter has told of a lever that it had to leave out.</Empty>}
      />
    </Card>
  );
}

function Versions({ versions }: Fleet): ReactNode {
  return (
    <Card title="Versions" note="Of those who are reporting. Telemetry alone applies no lever.">
      <Table
        label="Versions"
        rows={versions}
        columns={[
          { head: 'Agent', cell: ({ agent }) => agent },
          { head: 'Version', cell: ({ agentVersion }) => agentVersion ?? 'unknown' },
          { head: 'Reports by', cell: describeSource },
          { head: 'Actors', kind: 'number', cell: ({ actors }) => count(actors) },
        ]}
        empty={
          <Empty title="Nobody is reporting">
            Start with <code>economizer install</code>. Imported history does not count.
          </Empty>
        }
      />
    </Card>
  );
}

function Members({ members, total, query, paging }: Fleet & { query: FleetQuery; paging: Paging }): ReactNode {
  const options = [['', 'All states'] as const, ...fleetStates.map((state) => [state, states[state].label] as const)];
  return (
    <Card
      title="Actors"
      note="Admins see everybody. Viewers do only where the organisation shows names."
      controls={<Choice label="State" name="state" options={options} />}
    >
      <Table
        label="Actors"
        rows={members}
        columns={[
          {
            head: 'Actor',
            cell: ({ actor, name = actor }) => (
              <Link to={`/conversations?sort=time&actor=${encodeURIComponent(actor)}`}>{name}</Link>
            ),
          },
          { head: 'Team', cell: ({ team }) => team },
          {
            head: 'State',
            cell: ({ state }) => <Badge tone={states[state].tone}>{states[state].label.toLowerCase()}</Badge>,
          },
          { head: 'Last report', cell: ({ lastAt }) => lastAt !== null && localTime(lastAt) },
          { head: 'Agents', kind: 'text', cell: describeSetups },
          { head: 'Not applied', cell: ({ unapplied }) => unapplied.join(', ') },
          { head: 'Repositories', kind: 'number', cell: ({ repositories }) => count(repositories) },
        ]}
        csv={{ name: 'Actors', csv: () => call(exportFleet, { query }) }}
        empty={<Empty title="No actor matches">Widen the filters.</Empty>}
      />
      <Pager {...paging} total={total} />
    </Card>
  );
}

export function Fleet(): ReactNode {
  const { repos, team, agent } = useFilter(useFoundRepos());
  const chosen = useAddress().get('state');
  const query = { repos, team, agent, state: fleetStates.find((state) => state === chosen) };
  const paging = usePaging(50);
  const controls = (
    <>
      <Search label="Find a repository" name="find" />
      <GroupChoice by="team" repos="*" />
      <GroupChoice by="agent" repos="*" />
    </>
  );
  return (
    <Page title="Fleet" lead="The people and CI jobs whose agents report here." controls={controls}>
      <Loaded query={useRoute(getFleet, { query: { ...query, ...paging } })}>
        {(fleet) => (
          <>
            <div className="stats">
              {fleetStates.map((state) => (
                <Stat key={state} label={states[state].label} value={fleet.counts[state]?.toLocaleString('en')}>
                  {stateMeanings[state]}
                </Stat>
              ))}
            </div>
            <div className="columns wide-first">
              <UnappliedLevers {...fleet} />
              <Versions {...fleet} />
            </div>
            <Members {...fleet} query={query} paging={paging} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
