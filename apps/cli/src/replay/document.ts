import { plural } from '@economizer/format/plural';
import { count, percent } from '@economizer/format/figures';
import { dollars, markedCost } from '@economizer/format/money';
import { describePlan } from '@economizer/ledger/plan/wording';
import { estimateNote } from '@economizer/ledger/reports/estimated';
import { describeMisses } from '@economizer/ledger/reports/misses';
import { describeUnpriced } from '@economizer/ledger/reports/unpriced';
import { infoOf, titleOf } from '@economizer/levers/catalog';
import { presetMode } from '@economizer/levers/lever';
import { describeValue, levers } from '@economizer/levers/registry';
import { scopeName } from '@economizer/tools/explain';
import {
  type Basis,
  basis,
  estimatedIn,
  type ReplayResult,
  type RepoResult,
  savingBy,
  type Totals,
} from '@economizer/replay/result';
import type { Figure, Section } from '../terminal/sections';

/** The report's content, as plain text, for the terminal and the page alike. */
export interface Document {
  summary: string;
  spent: Figure;
  /** What to do, and then the figures behind that. */
  plan: Section[];
  details: Section[];
}

const valueLevers = levers.map(({ name }) => name).filter((name) => name in basis);

const compact = (amount: number): string => amount.toLocaleString('en', { notation: 'compact' });

/** A loss too small to show must not read as -$0.00. */
const money = (usd?: number | null): string => dollars(usd && Math.abs(usd) < 0.005 ? 0 : usd);

function shareOf(usd: number | null, { costUsd }: Totals): string {
  if (usd === null || costUsd === null) return 'unknown';
  return percent(costUsd > 0 && Math.abs(usd / costUsd) >= 0.0005 ? usd / costUsd : 0);
}

/** Null where nothing was found, but some tasks could not be judged. */
function knownSaving(kind: Basis, { costUsd, savedUsd, tasksUnknown }: Totals): number | null {
  const usd = savingBy(kind, savedUsd);
  const isPartial = Object.entries(tasksUnknown).some(([lever, tasks]) => basis[lever] === kind && tasks > 0);
  return costUsd === null || (isPartial && usd === 0) ? null : usd;
}

function spentIn(result: ReplayResult): Figure {
  const tokens = compact(Object.values(result.tokens).reduce((sum, each) => sum + each));
  return {
    label: 'Spent',
    value: markedCost(result, money),
    detail: `at ${result.prices === undefined ? 'list' : 'your'} prices, on ${tokens} tokens in ${plural(result.requests, 'request')}`,
  };
}

/** The levers that the replayed preset turns on, with the basis of their figures. */
function leversOn({ preset }: ReplayResult): [lever: string, kind: Basis][] {
  return Object.entries(basis).filter(([lever]) => {
    const info = infoOf(lever);
    return info && presetMode(info, preset) === 'on';
  });
}

const hasEstimates = (result: ReplayResult): boolean => leversOn(result).some(([, kind]) => kind === 'estimated');

function figuresOf(result: ReplayResult): Section {
  const { tokens, costUsd } = result;
  const prompts = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  const assumed = result.catalog === undefined ? '' : ' and assumed tools';
  const saving = (kind: Basis, label: string, how: string): Figure => {
    if (costUsd === null && kind === 'computed' && result.tokensPruned > 0) {
      const detail = `${percent(result.tokensPruned / prompts)} of prompt tokens, in tool definitions; no price is known`;
      return { label, value: `${compact(result.tokensPruned)} tokens`, detail };
    }
    if (costUsd === null) return { label, value: 'unknown', detail: 'no price is known for these models' };
    const usd = knownSaving(kind, result);
    if (usd === null) return { label, value: 'unknown', detail: 'these transcripts record too little; see the notes' };
    return { label, value: money(usd), detail: `${shareOf(usd, result)}, ${how}` };
  };
  const atWorst = `pessimistic ${money(estimatedIn(result).pessimisticUsd)}; task success is not in it`;
  const figures = [
    saving('computed', 'Would have saved', `computed from the recorded requests${assumed}`),
    ...(hasEstimates(result) ? [saving('estimated', 'Estimated on top', atWorst)] : []),
    saving('upper bound', 'Might have saved too', 'an upper bound: it depends on how the agent reacts'),
  ];
  return { title: `Under the ${result.preset} preset`, figures };
}

function leversOf(result: ReplayResult): Section {
  const harms: Record<string, string | undefined> = {
    tools: `${plural(result.tasksNeedingMaskedTool, 'task')} called a masked tool`,
    skills: `${plural(result.tasksContradictingSkill, 'task')} contradicted a skill`,
    loops: `${plural(result.resolvedRunsStopped, 'resolved run')} stopped, ${count(result.resolvedRunsRedirected)} redirected`,
  };
  const { pessimisticByLever } = estimatedIn(result);
  return {
    title: 'By lever',
    note: hasEstimates(result) ? estimateNote : undefined,
    header: ['Lever', 'Saved', 'Share', 'Basis', 'Harm'],
    rows: leversOn(result).map(([lever, kind]) => {
      const usd = result.savedUsd[lever] ?? null;
      const isBlind = usd === null && result.costUsd !== null;
      const harm = harms[lever] ?? `${plural(result.tasksDearer[lever] ?? 0, 'task')} cost more`;
      const label =
        kind === 'estimated' && usd !== null ? `${kind}, pessimistic ${money(pessimisticByLever[lever])}` : kind;
      return [titleOf(lever), money(usd), shareOf(usd, result), label, isBlind ? 'unknown' : harm];
    }),
  };
}

function harmsIn(repo: RepoResult): string {
  const harms: [number, string][] = [
    [repo.tasksNeedingMaskedTool, `called ${repo.missedTools.join(', ')}`],
    ...valueLevers.map((lever): [number, string] => [repo.tasksDearer[lever] ?? 0, `cost more by ${lever}`]),
    [repo.tasksContradictingSkill, 'contradicted'],
    [repo.resolvedRunsStopped, 'stopped'],
    [repo.resolvedRunsRedirected, 'redirected'],
  ];
  return harms.flatMap(([amount, what]) => (amount > 0 ? `${count(amount)} ${what}` : [])).join('; ') || 'none';
}

function repositoriesOf(repos: readonly RepoResult[], withEstimates: boolean): Section {
  return {
    title: 'By repository',
    header: [
      'Repository',
      'Tasks',
      'Spent',
      'Saved',
      ...(withEstimates ? ['Estimated', 'Pessimistic'] : []),
      'And at most',
      'Tasks harmed',
    ],
    rows: repos.map((repo) => {
      const estimates = withEstimates
        ? [knownSaving('estimated', repo), repo.costUsd && estimatedIn(repo).pessimisticUsd]
        : [];
      const amounts = [knownSaving('computed', repo), ...estimates, knownSaving('upper bound', repo)];
      return [repo.repo, count(repo.tasks), markedCost(repo, money), ...amounts.map(money), harmsIn(repo)];
    }),
  };
}

/** A fact that many repositories share is shown once. */
function skillsOf(repos: readonly RepoResult[]): Section[] {
  const byText = new Map<string, { places: string[]; turns: number }>();
  for (const { repo, skills } of repos) {
    for (const { text, status, servedFromTask, turnsSpared } of skills) {
      if (status !== 'active' && status !== 'waiting') continue;
      const entry = byText.get(text) ?? { places: [], turns: 0 };
      byText.set(text, entry);
      const since = servedFromTask === null ? 'from the next task' : `from task ${count(servedFromTask)}`;
      entry.places.push(`${repo} (${status === 'waiting' ? 'once approved' : since})`);
      entry.turns += turnsSpared;
    }
  }
  const items = [...byText]
    .sort(([, a], [, b]) => b.turns - a.turns)
    .map(([text, { places, turns }]) => {
      const others =
        places.length > 1 ? ` and ${plural(places.length - 1, 'more repository', 'more repositories')}` : '';
      return { text, detail: `In ${places[0] ?? ''}${others}; ${plural(turns, 'later turn')} ran into it.` };
    });
  return items.length > 0 ? [{ title: 'Skills it learned', items }] : [];
}

function policiesOf(repos: readonly RepoResult[]): Section[] {
  const policies = repos
    .flatMap(({ repo, policies }) =>
      policies.map((policy) => ({ ...policy, repo, mask: policy.maskedTools.join(', ') })),
    )
    .filter(({ mask, turnBudget, values }) => mask !== '' || turnBudget !== null || Object.keys(values).length > 0)
    .sort((a, b) => scopeName(a).localeCompare(scopeName(b)));
  const rows = policies.map((policy, index) => [
    policy.repo,
    scopeName(policy),
    policy.turnBudget === null ? '-' : count(policy.turnBudget),
    Object.entries(policy.values)
      .map(([lever, value]) => `${lever} ${describeValue(lever, value)}`)
      .join('; ') || '-',
    policy.maskedTools.length > 1 && policy.mask === policies[index - 1]?.mask ? 'as above' : policy.mask || 'none',
  ]);
  const header = ['Repository', 'Agent', 'Turn budget', 'Values', 'Masked tools'];
  return rows.length > 0 ? [{ title: 'What the next task would get', header, rows }] : [];
}

function notesOf(result: ReplayResult, hiddenRepos: number): Section {
  const inferred = result.tasks - result.labelledRuns;
  const notes: [applies: boolean, note: string][] = [
    [
      hiddenRepos > 0,
      `${plural(hiddenRepos, 'cheaper repository is', 'cheaper repositories are')} in the totals only. --html and --json show all.`,
    ],
    [
      result.repos.every(({ tasks }) => tasks <= 5),
      'Most rules wait for five tasks in a repository, and none here has more.',
    ],
    [
      result.tasksWithoutCatalog > 0,
      `The tools of ${plural(result.tasksWithoutCatalog, 'task')} are not recorded, so what pruning saves there is unknown. ` +
        (result.catalog === 'defaults'
          ? 'Give them with --catalog FILE.'
          : "--catalog defaults assumes the agents' default tools."),
    ],
    ...valueLevers.map((lever): [boolean, string] => [
      (result.tasksUnknown[lever] ?? 0) > 0,
      `${titleOf(lever)}: ${plural(result.tasksUnknown[lever] ?? 0, 'task')} record too little, such as no times, so the saving there is unknown.`,
    ]),
    [
      result.catalog !== undefined,
      'Where a transcript records no tools, pruning rests on the assumed ones (--catalog).',
    ],
    [
      result.unpricedRequests > 0,
      `No price is known for ${result.unpriced.map(describeUnpriced).join('; ')}: no dollar figure has their ${plural(result.unpricedRequests, 'request')}. --prices FILE gives one.`,
    ],
    [
      inferred > 0,
      `The outcome of ${plural(inferred, 'task')} is inferred: resolved means that it ended with no failing check. --labels gives real ones.`,
    ],
    [
      true,
      'Each task saw only what earlier ones taught, and no model was asked. A replay cannot show how an agent would have reacted' +
        (result.controlShare > 0
          ? `: live, that is measured against a control group of ${Math.round(result.controlShare * 100)}% of conversations, which saves nothing.`
          : '.'),
    ],
  ];
  return { title: 'Notes', items: notes.filter(([applies]) => applies).map(([, text]) => ({ text })) };
}

export function documentOf(result: ReplayResult, mostRepos = Infinity): Document {
  const repos = result.repos.slice(0, mostRepos);
  const tasks = `${plural(result.tasks, 'task')} of ${result.agents.join(', ')}`;
  return {
    summary: `${tasks} in ${plural(result.repos.length, 'repository', 'repositories')}, replayed with the ${result.preset} preset`,
    spent: spentIn(result),
    plan: [
      ...describePlan(result.plan),
      ...(result.notes.length > 0 ? [{ title: 'About the total', items: result.notes.map((text) => ({ text })) }] : []),
      ...(result.costUsd && result.misses.length > 0 ? [describeMisses(result.misses, result.costUsd)] : []),
    ],
    details: [
      figuresOf(result),
      leversOf(result),
      repositoriesOf(repos, hasEstimates(result)),
      ...skillsOf(repos),
      ...policiesOf(repos),
      notesOf(result, result.repos.length - repos.length),
    ],
  };
}
