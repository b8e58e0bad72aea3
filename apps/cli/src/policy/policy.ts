import { getPolicy, placeName, policyHistory, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import type { Mode } from '@economizer/contracts/names';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { percent } from '@economizer/format/figures';
import { utcTime } from '@economizer/format/time';
import { leverRows } from '@economizer/levers/table';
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
  report(options, await connect().call(getPolicy, { query }), (policy) => render(query, policy));
}

export async function rollBack(version: string | undefined, options: PolicyOptions): Promise<void> {
  const audience = await audienceOf(options);
  const policy = await connect().call(rollBackPolicy, { body: { ...audience, version } });
  report(options, policy, () => `${render(audience, policy)}\n\nUndo this with \`economizer policy unfreeze\`.`);
}

export async function unfreeze(options: PolicyOptions): Promise<void> {
  const body = await audienceOf(options);
  report(options, await connect().call(unfreezePolicy, { body }), (policy) => render(body, policy));
}

export async function history(options: PolicyOptions): Promise<void> {
  const query = await audienceOf(options);
  report(options, await connect().call(policyHistory, { query }), ({ versions, rollbacks, reasons }) => {
    const rows = versions.map(({ at, policy, alsoServed = [], ...first }) => [
      `${policy.version.slice(0, 12)}${rollbacks.some(({ version }) => version === policy.version) ? ' (frozen)' : ''}`,
      utcTime(at),
      String(policy.skills.length),
      String(policy.maskedTools.length),
      policy.turnBudget?.toFixed(1) ?? '-',
      [first, ...alsoServed].map(placeName).join('; '),
    ]);
    return [
      title(query),
      rows.length > 0
        ? table(['version', 'first served', 'skills', 'masked', 'budget', 'served to'], rows)
        : 'No version has been served yet.',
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

function render(audience: Audience, policy: Policy): string {
  const { skills, maskedTools } = { ...policy, ...policy.observed };
  const listed = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', heading), ...lines.map((line) => `  ${printable(line)}`)] : [];
  const rows = leverRows(policy).map(({ name, rollout, decision = '-', risk }) => [name, rollout, risk, decision]);
  const about = `Version ${policy.version}. ${percent(policy.controlShare)} of conversations are controls.`;
  return [
    title(audience),
    about,
    ...(policy.notice ? [paint('yellow', printable(policy.notice))] : []),
    '',
    table(['lever', 'rollout', 'risk', 'decision'], rows),
    ...listed(
      'Skills',
      skills.map(({ text }) => text),
    ),
    ...listed('Masked tools', maskedTools.length > 0 ? [maskedTools.join(', ')] : []),
  ].join('\n');
}
