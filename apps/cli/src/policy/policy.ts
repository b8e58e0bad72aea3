import {
  explainPolicy,
  placeName,
  policyHistory,
  previewRollback,
  rollBackPolicy,
  unfreezePolicy,
} from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import type { Mode } from '@economizer/contracts/names';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { percent } from '@economizer/format/figures';
import { utcTime } from '@economizer/format/time';
import { leverRows } from '@economizer/levers/table';
import { placesOf } from '@economizer/policy/history/versions';
import { connect } from '../server/connect';
import { repoOf } from '../terminal/repo-option';
import { type RepoOptions, report, table } from '../terminal/report';
import { paint, printable } from '../terminal/text';

interface PolicyOptions extends RepoOptions {
  agent: string;
  mode: Mode;
  environment?: string;
  workload?: string;
}

async function audienceOf({ json, ...rest }: PolicyOptions): Promise<Audience> {
  return { ...rest, repo: await repoOf(rest) };
}

export async function show(options: PolicyOptions): Promise<void> {
  const query = await audienceOf(options);
  const explanation = await connect().call(explainPolicy, { query });
  report(options, explanation.policy, () => render(query, explanation));
}

export async function rollBack(
  version: string | undefined,
  { dryRun, ...options }: PolicyOptions & { dryRun?: boolean },
): Promise<void> {
  const audience = await audienceOf(options);
  if (dryRun) {
    report(options, await connect().call(previewRollback, { query: { ...audience, version } }), renderPreview);
    return;
  }
  const policy = await connect().call(rollBackPolicy, { body: { ...audience, version } });
  report(options, policy, () => `${render(audience, { policy })}\n\nUndo this with \`economizer policy unfreeze\`.`);
}

export async function unfreeze(options: PolicyOptions): Promise<void> {
  const body = await audienceOf(options);
  report(options, await connect().call(unfreezePolicy, { body }), (policy) => render(body, { policy }));
}

export async function history(options: PolicyOptions): Promise<void> {
  const query = await audienceOf(options);
  report(options, await connect().call(policyHistory, { query }), ({ versions, rollbacks, reasons }) => {
    const entries = versions.map((entry) =>
      [
        `${paint('bold', entry.policy.version.slice(0, 12))}  ${utcTime(entry.at)}  ${printable(placesOf(entry).map(placeName).join('; '))}`,
        ...entry.changes.map((change) => `  ${printable(change)}`),
        ...entry.causes.map((cause) => `  Why: ${printable(cause)}`),
      ].join('\n'),
    );
    return [
      title(query),
      ...(entries.length > 0 ? entries : ['No version has been served yet.']),
      ...rollbacks.map((each) => printable(`Frozen at ${each.version.slice(0, 12)}: ${placeName(each)}.`)),
      ...(reasons.length > 0
        ? [
            table(
              ['when', 'why'],
              reasons.map(({ at, reason }) => [utcTime(at), reason]),
            ),
          ]
        : []),
    ].join('\n\n');
  });
}

function title({ repo, agent, mode }: Audience): string {
  return paint('bold', printable(`${repo}, ${agent}, ${mode}`));
}

function listed(heading: string, lines: string[]): string[] {
  return lines.length > 0
    ? ['', paint('bold', printable(heading)), ...lines.map((line) => `  ${printable(line)}`)]
    : [];
}

function renderPreview({ version, places }: Answer<typeof previewRollback>): string {
  return [
    `A rollback to ${version.slice(0, 12)} would freeze the policy, with these changes. Nothing was changed.`,
    ...places.flatMap((place) => listed(placeName(place), place.changes.length > 0 ? place.changes : ['None'])),
  ].join('\n');
}

function render(
  audience: Audience,
  { policy, levers = {}, withheldSkills = [] }: { policy: Policy } & Partial<Answer<typeof explainPolicy>>,
): string {
  const { skills, maskedTools } = policy;
  const rows = leverRows(policy).map(({ name, rollout, decision = '-', risk }) => [
    name,
    rollout,
    risk,
    decision,
    levers[name] ?? '',
  ]);
  const about = `Version ${policy.version}. ${percent(policy.controlShare)} of conversations are controls.`;
  return [
    title(audience),
    about,
    ...(policy.notice ? [paint('yellow', printable(policy.notice))] : []),
    '',
    table(['lever', 'rollout', 'risk', 'decision', 'held back by'], rows),
    ...listed(
      'Skills',
      skills.map(({ text }) => text),
    ),
    ...listed(
      'Skills that are not served',
      withheldSkills.flatMap(({ id, text = id, reason }) => [text, `  ${reason}`]),
    ),
    ...listed('Masked tools', maskedTools.length > 0 ? [maskedTools.join(', ')] : []),
    ...listed(
      'Tools that would be masked',
      policy.observed.maskedTools?.length ? [policy.observed.maskedTools.join(', ')] : [],
    ),
  ].join('\n');
}
