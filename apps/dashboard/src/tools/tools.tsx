import type { ReactNode } from 'react';
import { listTools, releaseTool, restoreTool, type ToolRow, type ToolScope } from '@economizer/contracts/api/tools';
import { plural } from '@economizer/format/plural';
import { Action } from '../parts/action';
import { Badge, Card, Empty, Meter, Sentence } from '../parts/card';
import { count, scopeName, wholePercent } from '@economizer/format/figures';
import { LeverNotice } from '../parts/delivery';
import { PagedTable } from '../parts/table';
import { useRepo } from '../repository/repository';
import { ScopeChoice, useScope } from '../repository/scope';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { useSession } from '../session/session';

function Choose({ agent, row }: { agent: string; row: ToolRow }): ReactNode {
  const { name, masked, restored, restoredForAll } = row;
  const body = { repo: useRepo(), agent: restoredForAll ? undefined : agent, tool: name };
  const released = `The evidence decides about ${name} again${restoredForAll ? ', for every agent' : ''}.`;
  const choice = restored
    ? { label: 'Release', run: () => call(releaseTool, { body }), done: released }
    : { label: 'Restore', run: () => call(restoreTool, { body }), done: `${name} is offered again.` };
  return (restored || masked) && <Action subject={name} {...choice} />;
}

function Scope({ scopes }: { scopes: ToolScope[] }): ReactNode {
  const scope = useScope(scopes);
  const admin = useSession().mayChange(useRepo());
  if (!scope) {
    return (
      <Card title="Tools">
        <Empty title="No tools seen yet">
          Run a task with <code>economizer run</code>, so that its trace says which tools were offered.
        </Empty>
      </Card>
    );
  }
  const { agent, tools, tokensRemoved, conversations } = scope;
  const masked = tools.filter((tool) => tool.masked).length;
  const removed = tokensRemoved === null ? 'an unknown number of tokens' : plural(tokensRemoved, 'token');
  const isOn = scope.lever === 'on';
  const effect =
    masked > 0
      ? `${count(masked)} of ${plural(tools.length, 'tool')} ${isOn ? 'masked, which takes' : 'would be masked, which would take'} ${removed} from each request`
      : 'No tool is masked';
  return (
    <Card
      title={`Tools of ${scopeName(scope)}`}
      note={`${effect}. From ${plural(conversations, 'conversation')}.`}
      controls={<ScopeChoice scopes={scopes} />}
    >
      <LeverNotice mode={scope.lever} notice={scope.notice} />
      <PagedTable
        label="Tools"
        rows={tools}
        pageSize={50}
        keyOf={({ name }) => name}
        columns={[
          { head: 'Tool', cell: ({ name }) => <samp>{name}</samp> },
          {
            head: 'Mask',
            cell: (row) =>
              row.masked ? (
                <Badge tone={isOn ? 'good' : 'warn'}>{isOn ? 'masked' : 'would mask'}</Badge>
              ) : (
                <Badge tone={row.restored ? 'info' : 'plain'}>{row.restored ? 'restored' : 'kept'}</Badge>
              ),
          },
          {
            head: 'Tokens',
            kind: 'number',
            cell: ({ tokens, deferred }) => (deferred ? <span className="quiet">deferred</span> : count(tokens)),
          },
          {
            head: 'Used of offered',
            kind: 'number',
            cell: ({ used, offered }) => `${count(used)} of ${count(offered)}`,
          },
          {
            head: 'Recent use',
            kind: 'number',
            cell: ({ useRate }) => (
              <>
                {wholePercent(useRate)} {useRate !== null && <Meter share={useRate} />}
              </>
            ),
          },
          {
            head: 'Why',
            kind: 'text',
            cell: ({ reason }) => (
              <span className="quiet">
                <Sentence text={reason} />
              </span>
            ),
          },
          admin && { head: 'Actions', kind: 'actions', cell: (row) => <Choose agent={agent} row={row} /> },
        ]}
      />
    </Card>
  );
}

export function Tools(): ReactNode {
  return (
    <Loaded query={useRoute(listTools, { query: { repo: useRepo() } })}>
      {({ scopes }) => <Scope scopes={scopes} />}
    </Loaded>
  );
}
