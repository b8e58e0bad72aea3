import type { Answer } from '@economizer/contracts/api/route';
import type { listSharedSkills, listSkills, SkillDetail, skillQueue, SkillRow } from '@economizer/contracts/api/skills';
import { shownStatus } from '@economizer/contracts/delivery';
import { type Hold, holdReasons } from '@economizer/contracts/skills';
import { count, percent } from '@economizer/format/figures';
import { utcMinute } from '@economizer/format/time';
import { table } from '../terminal/report';
import { paint, printable } from '../terminal/text';

const yesOrNo = (value: boolean): string => (value ? 'yes' : 'no');
const need = (rate: number | null): string => (rate === null ? '-' : percent(rate));
type Summary = Pick<SkillRow, 'id' | 'text' | 'status' | 'holds'> & Partial<SkillRow>;

function statusOf(skill: Summary): string {
  const status = shownStatus({ ...skill, status: skill.pinned ? 'pinned' : skill.status });
  return skill.shared ? `${status}, shared` : status;
}
const reasons = (holds: readonly Hold[]): string[] => holds.map((hold) => `  - ${holdReasons[hold]}`);
const shown = (listed: number, total: number): string[] =>
  listed < total ? [`The first ${count(listed)} of ${count(total)}.`] : [];

function limitOf({ agent, onlyIn = [] }: SkillRow): string {
  return agent ?? (onlyIn.length > 1 ? `${onlyIn.length} environments` : (onlyIn[0] ?? '-'));
}

export function listView({ repo, lever, notice, total, skills }: Answer<typeof listSkills>): string {
  if (skills.length === 0) {
    const next = 'A failure that recurs in three tasks becomes one; `economizer import` learns from past runs.';
    return `No skills to list for ${printable(repo)}. ${next}`;
  }
  const rows = skills.map((skill) => [
    skill.id,
    statusOf(skill),
    count(skill.confirmations),
    count(skill.contradictions),
    need(skill.needRate),
    limitOf(skill),
    skill.text,
  ]);
  const withheld = skills.flatMap(({ id, delivery }) =>
    (delivery?.reasons ?? []).map((why) => printable(`${id}: ${why}`)),
  );
  return [
    table(['id', 'status', 'for', 'against', 'needed', 'only for', 'skill'], rows),
    ...shown(skills.length, total),
    ...(lever === 'on' ? withheld : [`No agent gets these: the skills lever is \`${lever}\` here.`]),
    ...(notice ? [printable(notice)] : []),
    ...(skills.some(({ status }) => status === 'waiting') ? ['`economizer skills queue` says why some wait.'] : []),
  ].join('\n');
}

export function queueView({ total, skills }: Answer<typeof skillQueue>): string {
  if (skills.length === 0) return 'No skill waits for approval.';
  const entries = skills.map(({ repo, environment, id, text, holds, since }) =>
    [
      `${paint('bold', id)}  ${printable(environment === undefined ? repo : `shared in ${environment}`)}  since ${utcMinute(since)}`,
      `  ${printable(text)}`,
      ...reasons(holds),
    ].join('\n'),
  );
  const shared = skills.some(({ environment }) => environment !== undefined);
  const next = `Next: \`economizer skills explain|approve|forget ID --repo REPO\`${shared ? '; for a shared one, `approve|forget ID --environment NAME`' : ''}.`;
  return [...entries, ...shown(skills.length, total), next].join('\n\n');
}

export function sharedView({ total, skills }: Answer<typeof listSharedSkills>): string {
  if (skills.length === 0) return 'No skill is shared. A fact is once three repositories show it in one environment.';
  const listed = (label: string, repos: string[]): string[] =>
    repos.length > 0
      ? [
          `  ${label} ${printable(repos.slice(0, 5).join(', '))}${repos.length > 5 ? ` and ${count(repos.length - 5)} more` : ''}`,
        ]
      : [];
  const entries = skills.map((skill) =>
    [
      summaryView(skill),
      `  Only in ${printable(skill.environment)}`,
      ...listed('Confirmed in', skill.confirmedIn),
      ...listed('Disputed in', skill.disputedIn),
    ].join('\n'),
  );
  return [...entries, ...shown(skills.length, total)].join('\n\n');
}

export function summaryView(skill: Summary): string {
  return [
    `${paint('bold', skill.id)}  ${statusOf(skill)}`,
    `  ${printable(skill.text)}`,
    ...reasons(skill.holds),
    ...(skill.delivery?.reasons ?? []).map((why) => paint('yellow', printable(why))),
  ].join('\n');
}

function audienceOf({ status, agent, exemptAgents, servedElsewhere, servedWithoutEnvironment }: SkillDetail): string[] {
  if (status !== 'active') return [];
  const agents = agent ?? `all${exemptAgents.length > 0 ? ` but ${exemptAgents.join(', ')}` : ''}`;
  const elsewhere = `In other environments: ${yesOrNo(servedElsewhere)}. With none named: ${yesOrNo(servedWithoutEnvironment)}.`;
  return [`Served to agents: ${printable(agents)}. ${elsewhere}`];
}

export function detailView(skill: SkillDetail): string {
  const { source, tokens, confirmations, contradictions, needRate, environments, evidence, received } = skill;
  const tables = [
    {
      header: ['environment', 'evidence', 'served', 'for', 'against', 'needed'],
      rows: environments.map((each) => [
        each.environment ?? 'unnamed',
        each.phase,
        yesOrNo(each.served),
        count(each.confirmations),
        count(each.contradictions),
        need(each.needRate),
      ]),
    },
    {
      header: ['when (UTC)', 'verdict', 'agent', 'actor', 'task', 'command'],
      rows: evidence.map(({ at, verdict, agent, actor = '-', task = '-', detail = '-' }) => [
        utcMinute(at),
        verdict,
        agent,
        actor,
        task,
        detail,
      ]),
    },
    {
      header: ['recipient', 'tasks', 'last (UTC)', 'last task'],
      rows: received.recipients.map(({ actor, tasks, lastAt, lastTask }) => [
        actor,
        count(tasks),
        utcMinute(lastAt),
        lastTask,
      ]),
    },
  ];
  const figures = [
    `Proposed by the ${source}; about ${tokens} tokens.`,
    `Confirmations: ${count(confirmations)}. Contradictions: ${count(contradictions)}. Need rate: ${need(needRate)}.`,
    `Tasks that received it: ${count(received.tasks)}. Actors: ${count(received.actors)}.`,
    ...audienceOf(skill),
  ];
  const filled = tables.filter(({ rows }) => rows.length > 0).map(({ header, rows }) => table(header, rows));
  return [summaryView(skill), figures.join('\n'), ...filled].join('\n\n');
}
