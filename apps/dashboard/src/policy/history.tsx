import type { ReactNode } from 'react';
import { type Place, placeName, policyHistory, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import type { Audience } from '@economizer/contracts/policy';
import { localTime } from '@economizer/format/time';
import { Action } from '../parts/action';
import { useNumber } from '../parts/address';
import { Badge, Card, Empty, Sentence } from '../parts/card';
import { OlderPager, Pager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { changesOf } from './changes';

interface Props {
  audience: Audience;
  current: string;
}

const levers = new Map([
  ['skill-proposer', 'skills'],
  ['detector-evaluator', 'skills'],
  ['tool-stats', 'tools'],
  ['loop-judge', 'loops'],
]);

type VersionsProps = Props & Pick<Answer<typeof policyHistory>, 'versions' | 'rollbacks'>;

function Versions({ audience, current, versions, rollbacks }: VersionsProps): ReactNode {
  const paging = usePaging(8);
  const isShown = ({ workload, environment }: Place): boolean =>
    workload === audience.workload && environment === (audience.environment ?? environment);
  const served = versions.flatMap(({ at, policy, alsoServed = [], ...first }) => {
    const environments = [first, ...alsoServed].filter(isShown).map(({ environment }) => environment);
    return environments.length > 0 ? { at, policy, environments } : [];
  });
  const rows = served.map(({ at, policy, environments }, index) => {
    const earlier = served.slice(index + 1).find((each) => each.environments.includes(environments[0]));
    const change = earlier ? changesOf(earlier.policy, policy) : 'the earliest that is kept';
    return { at, version: policy.version, change: [change, ...environments].filter(Boolean).join(' · ') };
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
      <Table
        label="Versions served"
        rows={rows.slice(paging.offset, paging.offset + paging.limit)}
        keyOf={({ version }) => version}
        columns={[
          { head: 'Version', cell: ({ version }) => <samp>{version.slice(0, 8)}</samp> },
          { head: 'First served', cell: ({ at }) => localTime(at) },
          { head: 'Change', kind: 'text', cell: ({ change }) => change },
          {
            head: 'Actions',
            kind: 'actions',
            cell: ({ version }) =>
              frozen.some((each) => each.version === version) ? (
                <Badge tone="warn">frozen</Badge>
              ) : version === current ? (
                <Badge tone="good">current</Badge>
              ) : (
                <Action
                  label="Roll back"
                  subject={version}
                  question={`Roll back to ${version.slice(0, 8)}?`}
                  run={() => call(rollBackPolicy, { body: { ...audience, version } })}
                  done="The policy is rolled back and frozen."
                >
                  <p>
                    This version is served again to {placeName(audience)} until you unfreeze the policy. Other workloads
                    keep theirs. Learning goes on meanwhile.
                  </p>
                </Action>
              ),
          },
        ]}
        empty={<Empty title="None yet">A version is kept once it has been served in a repository with tasks.</Empty>}
      />
      <Pager {...paging} total={rows.length} />
    </Card>
  );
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
              columns={[
                { head: 'Learned', cell: ({ at }) => localTime(at) },
                { head: 'Lever', cell: ({ learner }) => <Badge>{levers.get(learner) ?? learner}</Badge> },
                { head: 'Reason', kind: 'text', cell: ({ reason }) => <Sentence text={reason} /> },
              ]}
              empty={
                <Empty title="Nothing has changed yet">
                  Each lever gives its reason here when it changes the policy.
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
