import { agentCalled } from '@economizer/adapter/agents/registry';
import { whyNothing } from '@economizer/adapter/status/applied';
import { describeCost, describeWarmCache } from '@economizer/adapter/status/cost';
import type { LeverStatus, SkillStatus } from '@economizer/adapter/status/reasons';
import { type ConversationStatus, type Status, statusOf, type Wanted } from '@economizer/adapter/status/report';
import { describeStanding } from '@economizer/budgets/wording';
import { compact, scopeName } from '@economizer/format/figures';
import { plural } from '@economizer/format/plural';
import { localTime } from '@economizer/format/time';
import { type JsonOption, report } from '../terminal/report';
import { paint, printable } from '../terminal/text';

const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ');

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => `  ${line}`)] : [];
}

function conversationLines(conversation: ConversationStatus): string[] {
  const { id, tasks, activeAt, arm, bill, contextTokens, cache, url } = conversation;
  const usage = contextTokens && [
    describeCost(bill ?? undefined, conversation),
    `${compact(contextTokens)} tokens of context`,
    cache && (cache.expiresAt > Date.now() ? describeWarmCache(cache.expiresAt) : 'cache cold'),
  ];
  return [
    `${id} · ${plural(tasks, 'task')} · last active ${localTime(activeAt)}`,
    ...(usage ? [usage.filter(Boolean).join(' · ')] : []),
    ...(arm === 'treatment' ? [] : [`Nothing was applied: ${whyNothing[arm ? 'control' : 'noPolicy']}.`]),
    ...(tasks > 0 ? [url] : []),
  ].map(oneLine);
}

function leverLines(levers: LeverStatus[]): string[] {
  const width = Math.max(...levers.map(({ lever }) => lever.length));
  return levers.map(({ lever, detail }) => `${lever.padEnd(width)}  ${oneLine(detail)}`);
}

function skillLines({ id, text, reason }: SkillStatus): string[] {
  return [`- ${oneLine(text ?? id)}`, ...(reason ? [`  ${paint('dim', oneLine(reason))}`] : [])];
}

function statusView(status: Status): string {
  const { repo, notices, conversation, levers, skills, budget } = status;
  const [applied, served] = conversation ? ['Applied', 'Skills given'] : ['On offer', 'Skills on offer'];
  return [
    oneLine(`${repo} · ${scopeName(status)}`),
    ...notices.map((notice) => paint('yellow', oneLine(notice))),
    ...section('Conversation', conversation ? conversationLines(conversation) : ['None has run in this clone yet.']),
    ...section('Your budget', budget ? [describeStanding(budget)] : []),
    ...section(applied, leverLines(levers.filter((each) => each.applied))),
    ...section('Not applied', leverLines(levers.filter((each) => !each.applied))),
    ...section(served, skills.filter((each) => each.served).flatMap(skillLines)),
    ...section('Skills not served here', skills.filter((each) => !each.served).flatMap(skillLines)),
  ].join('\n');
}

export async function showStatus(options: Wanted & JsonOption): Promise<void> {
  const given = options.agent?.trim().toLowerCase();
  // A harness of the user's own may have any name.
  const agent = given && (agentCalled(given)?.name ?? given);
  const wanted = { agent, conversation: options.conversation?.trim() };
  report(options, await statusOf(process.env, process.cwd(), wanted), statusView);
}
