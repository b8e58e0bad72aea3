import { shellWord } from '@economizer/format/shell';
import type { Plan, PlanStep, Saving } from '@economizer/contracts/api/plan';
import { dayMs, dayOf } from '@economizer/format/day';
import { isTakenBy } from '@economizer/levers/applicable';
import { infoOf } from '@economizer/levers/catalog';
import { presetMode } from '@economizer/levers/lever';
import { levers } from '@economizer/levers/registry';
import type { DearTier } from '../books/tiers';
import { isEstimated } from '../reports/estimated';
import type { Period } from '../reports/filter';
import type { Amounts, Key, Line, Measure } from '../reports/lines';
import { accountsOfKind, sumOf, totalOf } from '../reports/totals';

/** What the plan reads of a line of the books. A replay makes one of each task. */
export type PlanLine = Pick<Line, 'repository' | 'day' | 'agent' | 'amounts'>;

export interface PlanScope {
  /** The pattern that the commands name. */
  repos: string;
  /** Later days are left out of the month, since they come from a wrong clock. */
  today: string;
  /** Whether nothing is left to do about a lever in a repository. Absent in a replay, where nothing is installed. */
  isDecided?: (lever: string, repo: Key) => boolean;
  /** The lines of the plan's `lastMonthOf`, where the others are added up over days. */
  lastMonth?: Period & { lines: readonly PlanLine[] };
}

/** Less than this is not worth a step. */
const leastUsd = 0.01;

/** They can cost more or solve less, so no saving is projected from token prices. */
const triedLevers = levers.flatMap(({ name, isOfferedAsTrial }) => (isOfferedAsTrial ? name : []));

const codexRemedy = 'Set `service_tier = "default"` in `~/.codex/config.toml`.';

const tiers: Record<DearTier, Omit<Plan['tiers'][number], 'usd'>> = {
  claudeFast: {
    title: "Claude Code's fast mode",
    basis: 'computed',
    remedy: 'Set `CLAUDE_CODE_DISABLE_FAST_MODE=1`.',
  },
  codexPriority: { title: "Codex's priority tier", basis: 'computed', remedy: codexRemedy },
  codexUnasked: {
    title: "Codex's priority tier, unasked",
    basis: 'upper bound',
    remedy: `Unless a tier is set, Codex's terminal asks for priority on gpt-6-sol and gpt-6-luna without recording it, so this is on top of the spend shown. ${codexRemedy}`,
  },
  other: {
    title: 'Priority and fast tiers',
    basis: 'computed',
    remedy: "Choose the standard tier in the agent's settings for its provider.",
  },
};

export function planOf(given: readonly PlanLine[], scope: PlanScope): Plan {
  const lines = given.map((line) => withoutDecided(line, scope));
  const whole = sumOf(lines);
  const last = scope.lastMonth ?? withLastMonth(given, scope.today);
  const month = last && { ...last, amounts: sumOf(last.lines.map((line) => withoutDecided(line, scope))) };
  const { total: costUsd = 0, requests = 0, unpricedRequests = 0 } = whole;
  const savingOf = (usd: Figure, pessimisticUsd: Figure, ofUsd = costUsd): Saving => ({
    usd: usd(whole),
    pessimisticUsd: Math.min(usd(whole), pessimisticUsd(whole)),
    share: ofUsd > 0 ? usd(whole) / ofUsd : 0,
    monthlyUsd: month && usd(month.amounts),
  });
  const where = scope.repos === '*' ? '' : ` --repo ${shellWord(scope.repos)}`;
  const setting = (name: string, value: string): Pick<PlanStep, 'command' | 'setting'> => ({
    command: `economizer config set ${name} ${value}${where}`,
    setting: { name, value },
  });

  const steps = Object.entries(accountsOfKind(whole, 'potential'))
    .flatMap(([lever, usd]): Plan['steps'] => {
      const info = infoOf(lever);
      if (!info || usd < leastUsd) return [];
      const comesWithInstall = !scope.isDecided && presetMode(info, 'default') === 'on';
      return [
        {
          lever,
          title: info.title,
          summary: info.summary,
          basis: isEstimated(lever) ? 'estimated' : 'computed',
          ...savingOf(account(`potential:${lever}`), account(`pessimistic:${lever}`)),
          risk: info.risk,
          ...(comesWithInstall
            ? { command: 'economizer install AGENT', setting: null }
            : setting(`levers.${lever}`, 'on')),
        },
      ];
    })
    .sort((a, b) => b.usd - a.usd);

  const together = savingOf(kind('potential'), kind('pessimistic'));
  const saves = steps.length > 0 && together.usd >= leastUsd;
  const lostUsd = steps.reduce((sum, { usd }) => sum + usd, 0) - together.usd;
  const savedByDefaultsUsd = kind('defaults')(whole);
  const risks = new Set(steps.flatMap(({ risk }) => risk.split('; ')).filter((risk) => risk !== 'none'));
  const lean: PlanStep = {
    title: 'All of lean',
    summary: `Every step at once${lostUsd >= leastUsd ? ', net of the levers that lost money here' : ''}.`,
    basis: steps.some(({ basis }) => basis === 'estimated') ? 'estimated' : 'computed',
    ...together,
    risk: [...risks].join('; ') || 'none',
    ...setting('preset', 'lean'),
  };
  const left = savingOf(
    (amounts) => kind('potential')(amounts) - kind('defaults')(amounts),
    (amounts) => kind('pessimistic')(amounts) - kind('pessimisticDefaults')(amounts),
    costUsd - savedByDefaultsUsd,
  );

  return {
    costUsd: unpricedRequests > 0 && unpricedRequests === requests ? null : costUsd,
    lastMonth: month && { from: month.from, to: month.to, costUsd: month.amounts.total ?? 0 },
    steps,
    lean: saves ? lean : null,
    againstDefaults: saves && savedByDefaultsUsd >= leastUsd ? { ...left, savedByDefaultsUsd } : null,
    advice: worthwhile(whole, 'advice').map(([text, usd]) => ({ text, usd })),
    tiers: worthwhile(whole, 'tier').map(([tier, usd]) => ({ ...tiers[tier as DearTier], usd })),
    trials: triedLevers.flatMap((lever) => {
      const info = infoOf(lever);
      const stakeUsd = lines
        .filter(({ agent, repository }) => agent && isTakenBy(agent, lever) && !scope.isDecided?.(lever, repository))
        .reduce((sum, { amounts }) => sum + (amounts.total ?? 0), 0);
      if (!info || stakeUsd < leastUsd) return [];
      const command = `economizer trial start ${lever}${where}`;
      return { lever, title: info.title, summary: info.summary, stakeUsd, command };
    }),
  };
}

type Figure = (amounts: Amounts) => number;

function account(measure: Measure): Figure {
  return (amounts) => amounts[measure] ?? 0;
}

/** All accounts of a kind, together. */
function kind(name: string): Figure {
  return (amounts) => totalOf(accountsOfKind(amounts, name));
}

function worthwhile(amounts: Amounts, name: string): [key: string, usd: number][] {
  return Object.entries(accountsOfKind(amounts, name))
    .filter(([, usd]) => usd >= leastUsd)
    .sort(([, a], [, b]) => b - a);
}

const leverAccount = /^(?:potential|pessimistic|defaults|pessimisticDefaults):(.+)/;

function withoutDecided(line: PlanLine, { isDecided }: PlanScope): PlanLine {
  if (!isDecided) return line;
  const amounts: Amounts = {};
  for (const measure of Object.keys(line.amounts) as Measure[]) {
    const lever = leverAccount.exec(measure)?.[1];
    if (!lever || !isDecided(lever, line.repository)) amounts[measure] = line.amounts[measure];
  }
  return { ...line, amounts };
}

/** The saving of a plan's `lean`, without the work of making the plan. */
export function leanUsdOf(lines: readonly PlanLine[], scope: PlanScope): number {
  return kind('potential')(sumOf(lines.map((line) => withoutDecided(line, scope))));
}

/** The 30 days up to the newest line. */
export function lastMonthOf(lines: readonly PlanLine[], today: string): Period | null {
  const to = lines.reduce((newest, { day }) => (day && day > newest && day <= today ? day : newest), '');
  return to ? { from: dayOf(Date.parse(to) - 29 * dayMs), to } : null;
}

function withLastMonth(lines: readonly PlanLine[], today: string): Required<PlanScope>['lastMonth'] | null {
  const month = lastMonthOf(lines, today);
  return month && { ...month, lines: lines.filter(({ day }) => day && day >= month.from && day <= month.to) };
}
