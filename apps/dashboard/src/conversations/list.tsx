import type { ReactNode } from 'react';
import { Link } from 'react-router';
import {
  exportAllTasks,
  exportConversations,
  listAllTasks,
  listConversations,
  type Listed,
} from '@economizer/contracts/api/conversations';
import { count, scopeName } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
import { localTime } from '@economizer/format/time';
import { Page } from '../frame/page';
import { useAddress, useRepositoryLink } from '../parts/address';
import { Card, Empty } from '../parts/card';
import { Choice, Search } from '../parts/filters';
import { OpenPager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Filters, useFilter } from '../savings/filter';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { useSession } from '../session/session';
import { OutcomeBadge, shortId } from '../tasks/marks';

const units = {
  conversations: { title: 'Conversations', one: 'Conversation', page: listConversations, csv: exportConversations },
  tasks: { title: 'Tasks', one: 'Task', page: listAllTasks, csv: exportAllTasks },
};

const sorts = [
  ['cost', 'Dearest first'],
  ['time', 'Newest first'],
] as const;

const owners = [
  ['', "Everybody's"],
  ['true', 'Only mine'],
] as const;

/** The repositories whose name has the text that was searched for. */
export function useFoundRepos(): string {
  const find = useAddress().get('find');
  return find ? `*${find}*` : '*';
}

function Repository({ repo, source }: Listed): ReactNode {
  const linkTo = useRepositoryLink();
  return (
    <>
      {useSession().viewer ? <Link to={linkTo(repo)}>{repo}</Link> : repo}
      {source === 'telemetry' && <span className="quiet"> from telemetry</span>}
    </>
  );
}

export function Conversations(): ReactNode {
  const { viewer, actor: own, mayChange } = useSession();
  const address = useAddress();
  const unit = address.get('list') === 'tasks' ? 'tasks' : 'conversations';
  const { title, one, page, csv } = units[unit];
  const { model, actor, ...filter } = useFilter(useFoundRepos());
  const isOwn = !viewer || address.get('mine') === 'true';
  const sort = address.get('sort') === 'time' ? 'time' : 'cost';
  const query = { ...filter, sort, ...(isOwn ? { mine: 'true' } : { actor }) } as const;
  const paging = usePaging(25);
  const listed = useRoute(page, { query: { ...query, ...paging } });
  // A task's own page shows commands, and is for viewers.
  const pageOf = (id: string): string => (viewer ? `/${unit}/${id}` : `/conversations/${id}`);

  const controls = (
    <>
      <Search label="Find a repository" name="find" />
      <Choice label="List" name="list" options={Object.entries(units).map(([name, each]) => [name, each.title])} />
      {viewer && <Choice label="Whose" name="mine" options={owners} />}
      <Choice label="Order" name="sort" options={sorts} />
    </>
  );
  return (
    <Page
      title="Conversations"
      lead="Across repositories. Only its own actor and admins see the detail of one."
      controls={<Filters offered={viewer ? undefined : []} />}
    >
      <Card title={isOwn ? `My ${unit}` : title} note="Only tasks that began in the period count." controls={controls}>
        <Loaded query={listed}>
          {({ rows, hasMore }) => (
            <>
              <Table
                label={title}
                rows={rows}
                columns={[
                  {
                    head: one,
                    cell: ({ id, actor, repo }) => {
                      const name = <samp>{shortId(id)}</samp>;
                      return actor === own || mayChange(repo) ? <Link to={pageOf(id)}>{name}</Link> : name;
                    },
                  },
                  { head: 'Repository', kind: 'text', cell: (row) => <Repository {...row} /> },
                  rows.some((row) => row.actor) &&
                    !isOwn && {
                      head: 'Actor',
                      cell: ({ actor, name = actor }) =>
                        actor && <Link to={address.with({ actor, page: undefined })}>{name}</Link>,
                    },
                  { head: 'Agent', cell: scopeName },
                  { head: unit === 'tasks' ? 'Started' : 'Last task', cell: ({ at }) => localTime(at ?? undefined) },
                  unit === 'tasks'
                    ? { head: 'Outcome', cell: ({ outcome }) => <OutcomeBadge of={outcome} /> }
                    : { head: 'Tasks', kind: 'number', cell: ({ tasks }) => count(tasks) },
                  { head: 'Turns', kind: 'number', cell: ({ turns }) => count(turns) },
                  { head: 'Cost', kind: 'number', cell: (row) => markedCost(row, shortDollars) },
                ]}
                csv={{ name: title, csv: () => call(csv, { query }) }}
                empty={
                  <Empty title={`No ${one.toLowerCase()} matches`}>
                    Widen the filters. {isOwn && 'Tasks are yours once you have run economizer login on your machine.'}
                  </Empty>
                }
              />
              <OpenPager {...paging} hasMore={hasMore} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
