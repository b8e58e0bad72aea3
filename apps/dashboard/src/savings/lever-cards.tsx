import type { ReactNode } from 'react';
import { getRepositorySavings, type ValueReport } from '@economizer/contracts/api/savings';
import { splitCandidate } from '@economizer/levers/evidence';
import type { Lever } from '@economizer/levers/lever';
import { describeValue, levers } from '@economizer/levers/registry';
import { Card } from '../parts/card';
import { count, percent, scopeName } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import { Table } from '../parts/table';
import { useRoute } from '../server/queries';
import type { Summary } from './headline';

interface Props {
  lever: Lever;
  reports: ValueReport[];
  summary: Summary;
}

/** A candidate may hold a second lever's value, where the two are learned together. */
function describe(lever: string, candidate: string): string {
  const { value, partnerValue } = splitCandidate(candidate);
  return describeValue(lever, value) + (partnerValue ? ` (with ${partnerValue})` : '');
}

function estimatesOf(name: string, { computed, potential }: Summary): string {
  const both = ({ byLever, estimated }: typeof computed | typeof potential): string =>
    `${dollars(byLever[name] ?? 0)} (pessimistic ${dollars(estimated.pessimisticByLever[name] ?? 0)})`;
  return ` Shares lie halfway between the expected and the pessimistic case. Saved so far: ${both(computed)}; still to save: ${both(potential)}. Task success is not in these.`;
}

function LeverCard({ lever: { name, title, risk, isEstimated }, reports, summary }: Props): ReactNode {
  const rows = reports.map((report) => {
    const [best, saving] = Object.entries(report.savings).reduce((most, each) => (each[1] > most[1] ? each : most));
    return { ...report, best, saving };
  });
  return (
    <Card
      title={title}
      basis={isEstimated ? 'estimated' : 'computed'}
      note={`Recent tasks, simulated under each value. Risk: ${risk}.${isEstimated ? estimatesOf(name, summary) : ''}`}
    >
      <Table
        label={title}
        rows={rows}
        columns={[
          { head: 'Agent', cell: scopeName },
          { head: 'Tasks', kind: 'number', cell: ({ tasks }) => count(tasks) },
          {
            head: 'Cheapest',
            kind: 'text',
            cell: ({ best, saving, baseline }) =>
              describe(name, best) +
              (best === baseline ? '' : `: ${percent(saving)} less than ${describe(name, baseline)}`),
          },
        ]}
      />
    </Card>
  );
}

/** A card for each lever on whose values the repository has evidence. */
export function LeverCards({ repo, summary }: { repo: string; summary: Summary }): ReactNode {
  const values = useRoute(getRepositorySavings, { query: { repo } }).data?.values ?? [];
  return (
    <div className="columns">
      {levers.map((lever) => {
        const reports = values.filter((each) => each.lever === lever.name);
        return reports.length > 0 && <LeverCard key={lever.name} lever={lever} reports={reports} summary={summary} />;
      })}
    </div>
  );
}
