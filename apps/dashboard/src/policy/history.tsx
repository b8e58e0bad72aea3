import type { ReactNode } from 'react';
import {
  type HistoryReason,
  type Place,
  placeName,
  policyHistory,
  unfreezePolicy,
} from '@economizer/contracts/api/policy';
import type { Answer, Input } from '@economizer/contracts/api/route';
import type { Audience } from '@economizer/contracts/policy';
import { localTime } from '@economizer/format/time';
import { placesOf } from '@economizer/policy/history/versions';
import { Action } from '../parts/action';
import { useNumber } from '../parts/address';
import { Badge, Card, Empty, Sentence } from '../parts/card';
import { OlderPager } from '../parts/pager';
import { PagedTable, Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { Lines, RollBack } from './rollback';

interface Props {
  audience: Audience;
  current: string;
}

const levers = new Map([
  ['skill-proposer', 'skills'],
  ['detector-evaluator', 'skills'],
  ['tool-stats', 'tools'],
  ['loop-judge', 'loops'],
  ['ledger', 'values and trials'],
]);

type VersionsProps = Props & Pick<Answer<typeof policyHistory>, 'versions' | 'rollbacks'>;

function Versions({ audience, current, versions, rollbacks }: VersionsProps): ReactNode {
  const isShown = ({ workload, environment }: Place): boolean =>
    workload === audience.workload && environment === (audience.environment ?? environment);
  const rows = versions.flatMap((entry) => {
    const places = placesOf(entry).filter(isShown);
    const environments = places.flatMap(({ environment }) => environment ?? []);
    return places.length > 0 ? { ...entry, version: entry.policy.version, environments } : [];
  });
  // A rollback that names no environment also holds in the one that is shown.
  const frozen = rollbacks.filter((each) =>
    isShown({ ...each, environment: each.environment ?? audience.environment }),
  );
  const environment = frozen.every((each) => each.environment !== undefined) ? audience.environment : undefined;
  const unfreeze = frozen.length > 0 && (
    <Action
      label="Unfreeze"
      tone="primary"
      run={() => call(unfreezePolicy, { body: { ...audience, environment } })}
      done="What has been learned is served again."
    />
  );
  const others = rollbacks.filter((each) => !frozen.includes(each)).map(placeName);
  const note = `The newest come first.${others.length > 0 ? ` Frozen elsewhere: ${others.join('; ')}.` : ''}`;
  return (
    <Card title="Versions served" note={note} controls={unfreeze}>
      <PagedTable
        label="Versions served"
        rows={rows}
        pageSize={8}
        keyOf={({ at, version }) => `${at} ${version}`}
        columns={[
          { head: 'Version', cell: ({ version }) => <samp>{version.slice(0, 8)}</samp> },
          { head: 'Served from', cell: ({ at }) => localTime(at) },
          {
            head: 'Change and cause',
            kind: 'text',
            cell: ({ changes, causes, environments }) => (
              <>
                <Lines of={changes} />
                <Lines quiet of={causes.map((cause) => `Why: ${cause}`)} />
                {environments.length > 0 && <p className="quiet">In {environments.join(', ')}</p>}
              </>
            ),
          },
          {
            head: 'Actions',
            kind: 'actions',
            cell: (row) => {
              const { version } = row;
              const isFrozen = frozen.some((each) => each.version === version);
              if (!isFrozen && version !== current) return <RollBack target={{ ...audience, version }} />;
              // A version that returned is listed more than once.
              const isNewest = rows.find((each) => each.version === version) === row;
              return isNewest && <Badge tone={isFrozen ? 'warn' : 'good'}>{isFrozen ? 'frozen' : 'current'}</Badge>;
            },
          },
        ]}
        empty={<Empty title="None yet">A version is listed once an adapter has fetched it.</Empty>}
      />
    </Card>
  );
}

async function reasonsBefore(query: Input<typeof policyHistory>['query']): Promise<HistoryReason[]> {
  const { reasons, next } = await call(policyHistory, { query });
  return next === null ? reasons : [...reasons, ...(await reasonsBefore({ ...query, before: next }))];
}

export function History({ audience, current }: Props): ReactNode {
  const { repo, agent, mode } = audience;
  return (
    <Loaded query={useRoute(policyHistory, { query: { repo, agent, mode, before: useNumber('before') } })}>
      {({ versions, rollbacks, reasons, next }) => (
        <>
          <Versions {...{ audience, current, versions, rollbacks }} />
          <Card title="Why it changed" note="For all agents in this repository. The newest come first.">
            <Table
              label="Why it changed"
              rows={reasons}
              allRows={() => reasonsBefore({ repo, agent, mode })}
              columns={[
                { head: 'When', cell: ({ at }) => localTime(at) },
                { head: 'Source', cell: ({ learner }) => <Badge>{levers.get(learner) ?? learner}</Badge> },
                { head: 'Reason', kind: 'text', cell: ({ reason }) => <Sentence text={reason} /> },
              ]}
              empty={
                <Empty title="Nothing has changed yet">
                  What the levers learn and what admins decide is listed here.
                </Empty>
              }
            />
            <OlderPager next={next} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
