import type { ReactNode } from 'react';
import type { Digest, Invocation, Step, Turn } from '@economizer/contracts/digest';
import { plural } from '@economizer/format/plural';
import { count, wholePercent } from '@economizer/format/figures';
import { axisDollars, fineDollars } from '@economizer/format/money';
import { duration } from '@economizer/format/time';
import { promptTokens } from '@economizer/pricing/usage';
import { Chart } from '../charts/chart';
import { Badge, Card, Empty, Sentence } from '../parts/card';
import { PagedTable } from '../parts/table';
import { InterventionBadge } from './marks';

interface Entry {
  number: number;
  turn: Turn;
  usd: number | null;
  steps: Step[];
  interventions: Digest['interventions'];
}

/** An entry of a very long task stands for several requests, and takes the calls of them all. */
function entriesOf({ turns, steps, interventions }: Digest, costs: (number | null)[]): Entry[] {
  const byRequest: Entry[] = [];
  const entries = turns.map((turn, index) => {
    const entry: Entry = {
      number: byRequest.length + 1,
      turn,
      usd: costs[index] ?? null,
      steps: [],
      interventions: [],
    };
    for (let left = turn.requests ?? 1; left > 0; left--) byRequest.push(entry);
    return entry;
  });
  for (const step of steps) (byRequest[step.turn] ?? entries.at(-1))?.steps.push(step);
  for (const each of interventions) (byRequest[each.turn] ?? entries.at(-1))?.interventions.push(each);
  return entries;
}

const hasFailure = ({ steps }: Entry): boolean => steps.some(({ status }) => status !== 'ok');

function lineOf({ folder, env = [], program, args }: Invocation): string {
  return [...env, program, ...args].join(' ') + (folder ? `  (in ${folder})` : '');
}

function Call({ step: { tool, status, exitCode, invocations, edited, error } }: { step: Step }): ReactNode {
  return (
    <div>
      <span className="quiet">{tool}</span> <samp>{invocations?.map(lineOf).join('; ') ?? edited?.join(', ')}</samp>{' '}
      {status !== 'ok' && <Badge tone="bad">{exitCode ? `${status}, exit ${exitCode}` : status}</Badge>}
      {error && <samp className="error">{error}</samp>}
    </div>
  );
}

function TurnEvents({ entry: { turn, steps, interventions } }: { entry: Entry }): ReactNode {
  return (
    <>
      {turn.compacted && <Badge tone="info">after a compaction</Badge>} {turn.subagent && <Badge>subagent</Badge>}{' '}
      {turn.requests && <Badge>{plural(turn.requests, 'request')}</Badge>}
      {steps.map((step, index) => (
        <Call key={index} step={step} />
      ))}
      {steps.length === 0 && <span className="quiet">No call recorded</span>}
      {interventions.map((each, index) => (
        <p key={index} className="intervention">
          Economizer <InterventionBadge of={each} /> <Sentence text={each.reason} />
        </p>
      ))}
    </>
  );
}

export function Timeline({ task, costs }: { task: Digest; costs: (number | null)[] }): ReactNode {
  const entries = entriesOf(task, costs);
  const start = task.startedAt ?? task.turns[0]?.at;
  const marks = entries.flatMap(({ number, interventions }) =>
    interventions.map(({ action, applied }) => ({ x: number, label: applied ? action : `would ${action}` })),
  );
  return (
    <>
      {entries.some(({ usd }) => usd !== null) && (
        <Card title="Cost of each turn">
          <Chart
            label="Cost of each turn"
            shape="bars"
            points={entries}
            x={({ number }) => number}
            xTitle={(number) => `Turn ${number}`}
            series={[
              { name: 'Turn', colour: 'muted', value: (entry) => (hasFailure(entry) ? null : entry.usd) },
              {
                name: 'Turn with a failed call',
                colour: 'bad',
                value: (entry) => (hasFailure(entry) ? entry.usd : null),
              },
            ]}
            marks={marks}
            format={fineDollars}
            yTick={axisDollars}
          />
        </Card>
      )}
      <Card title="Timeline" note="Commands are redacted, and no file's content is kept.">
        <PagedTable
          label="Timeline"
          rows={entries}
          pageSize={100}
          columns={[
            { head: 'Turn', kind: 'number', cell: ({ number }) => count(number) },
            { head: 'What happened', kind: 'text', cell: (entry) => <TurnEvents entry={entry} /> },
            start !== undefined && {
              head: 'After',
              kind: 'number',
              cell: ({ turn }) => turn.at !== undefined && duration(Math.max(0, turn.at - start)),
            },
            { head: 'Prompt', kind: 'number', cell: ({ turn }) => count(promptTokens(turn.usage)) },
            {
              head: 'Cached',
              kind: 'number',
              cell: ({ turn }) =>
                promptTokens(turn.usage) > 0 && wholePercent(turn.usage.cacheRead / promptTokens(turn.usage)),
            },
            { head: 'Output', kind: 'number', cell: ({ turn }) => count(turn.usage.output) },
            { head: 'Cost', kind: 'number', cell: ({ usd }) => fineDollars(usd) },
          ]}
          empty={<Empty title="No turns">The trace holds no model request.</Empty>}
        />
      </Card>
    </>
  );
}
