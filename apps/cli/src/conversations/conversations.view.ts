import type { ContextPoint, ConversationReport, listConversations } from '@economizer/contracts/api/conversations';
import type { Answer } from '@economizer/contracts/api/route';
import { compact, count, scopeName } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
import { plural } from '@economizer/format/plural';
import { utcMinute } from '@economizer/format/time';
import { groupName } from '@economizer/ledger/reports/wording';
import { describeEvents, describeOrigin, describeSplit, turnName } from '@economizer/ledger/turns/wording';
import { table } from '../terminal/report';
import { renderSections, type Section } from '../terminal/sections';
import { printable } from '../terminal/text';

const chartWidth = 80;
const bars = '▁▂▃▄▅▆▇█';

export function listView(unit: 'conversation' | 'task', { rows, hasMore }: Answer<typeof listConversations>): string {
  if (rows.length === 0) return `No ${unit} matches.`;
  const cells = rows.map((row) => [
    row.id,
    markedCost(row, shortDollars),
    unit === 'task' ? (row.outcome.success ? 'succeeded' : 'failed') : count(row.tasks),
    count(row.turns),
    row.at === null ? 'unknown' : utcMinute(row.at),
    row.repo,
    groupName({ key: row.actor ?? null, name: row.name }) ?? '-',
    scopeName(row),
  ]);
  const [third, time] = unit === 'task' ? ['outcome', 'began (UTC)'] : ['tasks', 'last task (UTC)'];
  return [
    table(['id', 'cost', third, 'turns', time, 'repository', 'actor', 'agent'], cells),
    `${hasMore ? 'There are more: raise --limit. ' : ''}\`economizer conversations ID\` says why one cost what it did.`,
  ].join('\n');
}

/** A bar for each stretch of turns, as high as its largest context. */
function sparkline(points: readonly ContextPoint[], { turns, peakTokens }: ConversationReport): string {
  const columns = Math.min(chartWidth, points.length);
  const peaks = new Array<number>(columns).fill(0);
  for (const { turn, contextTokens } of points) {
    const column = Math.floor(((turn - 1) * columns) / turns);
    peaks[column] = Math.max(peaks[column] ?? 0, contextTokens);
  }
  return peaks.map((tokens) => bars[Math.ceil((tokens / peakTokens) * bars.length) - 1] ?? ' ').join('');
}

export function conversationView(report: ConversationReport): string {
  const { repo, actor, name, context, misses, dearest } = report;
  const events = context.filter(describeEvents).map((point) => ({
    text: `Turn ${point.turn}, at ${compact(point.contextTokens)} tokens. ${describeEvents(point)}`,
  }));
  const work = `${plural(report.tasks.length, 'task')}, ${plural(report.turns, 'turn')}`;
  const sections: (Section | false)[] = [
    {
      title: printable(`${repo} · ${scopeName(report)} · ${groupName({ key: actor, name }) ?? ''}`),
      note: [`${describeOrigin(report)}.`, ...report.notes].join(' '),
      figures: [
        { label: 'Cost', value: markedCost(report, shortDollars), detail: work },
        {
          label: 'Largest context',
          value: compact(report.peakTokens),
          detail: plural(report.compactions, 'compaction'),
        },
        { label: 'Cache misses', value: shortDollars(report.split.missUsd), detail: plural(misses, 'request') },
      ],
    },
    context.length > 0 && { title: 'Context, turn by turn', items: [{ text: sparkline(context, report) }, ...events] },
    dearest.length > 0 && {
      title: 'The dearest turns',
      note: describeSplit(report),
      items: dearest.map((turn) => ({
        text: `${turnName(turn)}: ${shortDollars(turn.costUsd)}, on ${turn.model}`,
        detail: turn.reasons.join(' '),
      })),
    },
  ];
  return renderSections(sections.filter((section) => section !== false));
}
