import type { ReactNode } from 'react';
import { policyHistory, rollBackPolicy, type ServedVersion, unfreezePolicy } from '@economizer/contracts/api/policy';
import type { Audience } from '@economizer/contracts/policy';
import { Action } from '../parts/action';
import { useNumber } from '../parts/address';
import { Badge, Card, Empty, Sentence } from '../parts/card';
import { moment } from '../parts/format';
import { OlderPager, Pager, usePaging } from '../parts/pager';
import { Table } from '../parts/table';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { changesOf } from './changes';

interface Props {
  readers: Pick<Audience, 'repo' | 'agent' | 'mode'>;
  current: string;
}

const levers = new Map([
  ['skill-proposer', 'skills'],
  ['detector-evaluator', 'skills'],
  ['tool-stats', 'tools'],
  ['loop-judge', 'loops'],
]);

function Versions({
  readers,
  current,
  versions,
  frozen,
}: Props & { versions: ServedVersion[]; frozen: string | null }): ReactNode {
  const paging = usePaging(8);
  const rows = versions.map(({ at, policy, environment, workload }, index) => {
    const earlier = versions
      .slice(index + 1)
      .find((each) => each.environment === environment && each.workload === workload);
    const change = earlier ? changesOf(earlier.policy, policy) : 'the earliest that is kept';
    return { at, version: policy.version, change: [change, environment, workload].filter(Boolean).join(' · ') };
  });
  const unfreeze = frozen && (
    <Action
      label="Unfreeze"
      tone="primary"
      run={() => call(unfreezePolicy, { body: readers })}
      done="What has been learned is served again."
    />
  );
  return (
    <Card title="Versions served" note="The newest come first." controls={unfreeze}>
      <Table
        label="Versions served"
        rows={rows.slice(paging.offset, paging.offset + paging.limit)}
        keyOf={({ version }) => version}
        columns={[
          { head: 'Version', cell: ({ version }) => <samp>{version.slice(0, 8)}</samp> },
          { head: 'First served', cell: ({ at }) => moment(at) },
          { head: 'Change', kind: 'text', cell: ({ change }) => change },
          {
            head: 'Actions',
            kind: 'actions',
            cell: ({ version }) =>
              version === current ? (
                <Badge tone={frozen ? 'warn' : 'good'}>{frozen ? 'frozen' : 'current'}</Badge>
              ) : (
                <Action
                  label="Roll back"
                  subject={version}
                  question={`Roll back to ${version.slice(0, 8)}?`}
                  run={() => call(rollBackPolicy, { body: { ...readers, version } })}
                  done="The policy is rolled back and frozen."
                >
                  <p>This version is served until you unfreeze the policy. Learning goes on meanwhile.</p>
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

export function History({ readers, current }: Props): ReactNode {
  return (
    <Loaded query={useRoute(policyHistory, { query: { ...readers, before: useNumber('before') } })}>
      {({ versions, frozen, reasons, next }) => (
        <>
          <Versions {...{ readers, current, versions, frozen }} />
          <Card title="Why it changed" note="For all agents in this repository. The newest come first.">
            <Table
              label="Why it changed"
              rows={reasons}
              columns={[
                { head: 'Learned', cell: ({ at }) => moment(at) },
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
