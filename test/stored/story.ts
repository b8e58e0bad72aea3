import { changeCapture, changeSetting, issueToken, pause, resume, revokeToken } from '@economizer/contracts/api/admin';
import { addAlias, listAliases, removeAlias } from '@economizer/contracts/api/aliases';
import { removeBudget, setBudget } from '@economizer/contracts/api/budgets';
import { ApiClient } from '@economizer/network/api-client';
import { erase } from '@economizer/contracts/api/data';
import { reportOutcome, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy, rebuild, rollBackPolicy } from '@economizer/contracts/api/policy';
import { decideSkill } from '@economizer/contracts/api/skills';
import { releaseTool, restoreTool } from '@economizer/contracts/api/tools';
import { reportPullRequest, startTrial, stopTrial } from '@economizer/contracts/api/trials';
import { hashOf, taskIdOf } from '@economizer/contracts/hash';
import type { Finding, LedgerEvent, TrialEvent } from '@economizer/contracts/ledger';
import { type OrganisationEvent, organisationStream } from '@economizer/contracts/organisation';
import { openPlatform } from '@economizer/platform/open';
import type { Documents } from '@economizer/platform/ports';
import { parkedCollection, peopleCollection } from '@economizer/platform/streams/collections';
import { Streams } from '@economizer/platform/streams/streams';
import { hashOfSecret } from '../../apps/api/src/access/secrets';
import { modelFact, puzzlingTasks } from '../faults/load';
import { request, shell, taskPart, teach } from '../harness/batches';
import type { Service } from '../harness/service';
import { until } from '../harness/until';
import { audienceOf, knownRequest, openTask, repos, sampleSecret } from './facts';

const tools = ['Bash', 'Edit', 'WebFetch', 'NotebookEdit'].map((name) => ({ name, tokens: 900 }));

const stumbling = (count: number, tool: string) =>
  Array.from({ length: count }, (_, index) =>
    taskPart({
      success: true,
      task: { conversation: `${tool}-${index}`, startedAt: Date.UTC(2026, 0, 1 + index), environment: 'linux' },
      events: [
        { type: 'catalog', tools },
        request(1_000 + index),
        shell(`${tool} x`, `bash: ${tool}: command not found`),
        request(2_000),
        shell(`${tool}3 x`),
        { type: 'intervention', action: 'redirect', applied: true, reason: 'The same failure, again.' },
        { type: 'compaction' },
      ],
    }),
  );

const finding: Finding = {
  reason: 'Made up for the sample.',
  evidence: {
    conversations: { treated: 90, control: 10 },
    withOutcome: { treated: 90, control: 10 },
    saving: { estimate: 0.1, low: 0.05, high: 0.15 },
    savingPerSolved: null,
    successChange: null,
    successRate: { treated: 0.5, control: 0.5 },
  },
};

/** Writes into the stopped server's folder what no request causes, or only thousands of tasks would. */
async function behindTheApi(service: Service, write: (streams: Streams, documents: Documents) => Promise<unknown>) {
  await service.pause();
  const platform = await openPlatform({ dataFolder: `${service.dataFolder}/data` });
  await write(new Streams(platform.events, platform.bus), platform.documents);
  await platform.close();
  await service.resume();
}

/** Makes an empty embedded service, which has a model, store every kind of event. */
export async function tellStory(service: Service) {
  const admin = service.api;
  await behindTheApi(service, (streams) => {
    // The api would choose the secret, and let it expire within ten years.
    const grant = { actor: 'ci', roles: ['adapter' as const], repos: ['example.com/*'], trusted: true, team: 'shop' };
    const token = { id: 'sample', grant, issuedAt: Date.now(), expiresAt: Date.UTC(2200) };
    const event: OrganisationEvent = { type: 'token-issued', token, hash: hashOfSecret(sampleSecret) };
    return streams.append(organisationStream, [{ event }]);
  });
  const ci = new ApiClient(service.url, sampleSecret);
  const { id } = await admin.call(issueToken, { body: { actor: 'former' } });
  await admin.call(revokeToken, { params: { id } });
  await admin.call(changeCapture, { body: { repos: ['example.com/acme/*'] } });
  await admin.call(changeSetting, { body: { repos: repos.shop, name: 'loops.percentile', value: 80 } });
  await admin.call(changeSetting, { body: { mode: 'interactive', name: 'levers.loops', value: 'observe' } });

  const parts = stumbling(6, 'python');
  await teach(ci, repos.shop, [...parts, taskPart({ events: [knownRequest] })]);
  await ci.call(reportOutcome, { params: { id: taskIdOf(parts[0].task) }, body: { success: false } });
  await ci.call(sendEvents, {
    body: { v: 1, repo: repos.shop, parts: [taskPart({ task: openTask, end: undefined })] },
  });
  await ci.call(reportOutcome, {
    params: { id: taskIdOf(taskPart({ task: openTask }).task) },
    body: { success: true },
  });
  const policyOf = (repo: string) => admin.call(getPolicy, { query: audienceOf(repo) });
  const [skill] = (await policyOf(repos.shop)).skills;
  await admin.call(decideSkill, { params: { id: skill!.id }, body: { repo: repos.shop, decision: 'pin' } });
  for (const tool of ['WebFetch', 'NotebookEdit']) await admin.call(restoreTool, { body: { repo: repos.shop, tool } });
  await admin.call(releaseTool, { body: { repo: repos.shop, tool: 'NotebookEdit' } });

  await teach(
    ci,
    repos.web,
    puzzlingTasks(repos.web).map(({ whole }) => whole),
  );
  await until("the model's fact", async () =>
    (await policyOf(repos.web)).skills.some(({ text }) => text === modelFact.text),
  );
  await teach(ci, repos.gone, stumbling(3, 'pip'));

  const [renamed, mistaken] = ['example.com/acme/site', 'example.com/acme/other'];
  await teach(ci, renamed, stumbling(1, 'ruby'));
  for (const repo of [renamed, mistaken]) await admin.call(addAlias, { body: { repo, to: repos.web } });
  await until('it is moved', async () => (await admin.call(listAliases, {})).aliases.every(({ joined }) => joined));
  await admin.call(removeAlias, { body: { repo: mistaken } });
  for (const route of [pause, resume]) await admin.call(route, { body: { repos: repos.web } });
  for (const team of ['shop', 'former']) await admin.call(setBudget, { body: { team, monthlyUsd: 500, cap: true } });
  await admin.call(removeBudget, { body: { team: 'former' } });
  const commits = [{ sha: 'a'.repeat(40) }];
  await ci.call(reportPullRequest, { body: { repo: repos.shop, number: 7, merged: true, commits } });

  for (const repo of [repos.web, repos.gone]) {
    await admin.call(rollBackPolicy, { body: { ...audienceOf(repo), version: (await policyOf(repo)).version } });
  }
  await admin.call(erase, { body: { repo: repos.gone } });
  await admin.call(rebuild, { body: { repo: repos.web } });

  const start = async (lever: string) => (await admin.call(startTrial, { body: { lever, repos: repos.shop } })).id;
  const [promoted, harmful, stopped] = [await start('effort'), await start('concise'), await start('source-views')];
  const restarted = await start('compaction');
  await admin.call(stopTrial, { params: { id: stopped } });
  await behindTheApi(service, async (streams, documents) => {
    const verdicts: TrialEvent[] = [
      { type: 'trial-promoted', id: promoted, ...finding },
      { type: 'trial-rolled-back', id: harmful, ...finding },
      { type: 'trial-restarted', id: restarted, next: hashOf(restarted), reason: finding.reason },
    ];
    const rulings: LedgerEvent[] = [
      { type: 'fallback-started', round: 0, ...finding },
      { type: 'fallback-lifted' },
      { type: 'outcomes-due', startedBefore: Date.UTC(2026, 0, 2), ageMs: 86_400_000 },
      { type: 'variant-ruled', variant: harmful, outcome: 'harmed', ...finding },
    ];
    for (const event of verdicts) await streams.append(organisationStream, [{ event }]);
    const shared = { environment: 'linux', skill: hashOf('shared'), topic: 'sample', decision: 'forget' } as const;
    await streams.append(organisationStream, [{ event: { type: 'shared-skill-decided', ...shared } }]);
    for (const event of rulings) await streams.append(repos.shop, [{ event }]);
    const parked = { at: Date.now(), actor: 'ci', bytes: 1, reason: 'The batch is not JSON in UTF-8.' };
    const detail = { body: '{', sender: { actor: 'ci' } };
    await documents.put(parkedCollection, { key: hashOf('ci', '{'), revision: 1, value: parked, detail });
    const person = { actor: 'p-0123456789abcdef', names: [hashOf('sample')], signedInAt: Date.now() };
    await documents.put(peopleCollection, { key: hashOf('person'), revision: 1, value: person });
  });
}
