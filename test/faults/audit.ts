import { ApiClient } from '@economizer/network/api-client';
import { exportData } from '@economizer/contracts/api/data';
import { getPolicy, policyHistory } from '@economizer/contracts/api/policy';
import { listTotals } from '@economizer/contracts/api/savings';
import type { Digest } from '@economizer/contracts/digest';
import type { Recorded } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import type { Audience } from '@economizer/contracts/policy';
import type { Usage } from '@economizer/contracts/trace';
import { withPatchesApplied } from '@economizer/platform/patches';
import { composePolicy } from '@economizer/policy/compose';
import { learners } from '@economizer/policy/learners';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { skillProposer } from '@economizer/skills/proposer';
import type { Service } from '../harness/service';
import { apiUrls } from './fleet';
import type { Task } from './load';

export type Streams = Map<string, Recorded[]>;

/** Every repository's stream, from an export. */
export async function streamsOf({ api }: Service): Promise<Streams> {
  const streams: Streams = new Map();
  for (const text of (await api.call(exportData, {})).trim().split('\n')) {
    const { kind, stream, recorded } = JSON.parse(text);
    if (kind !== 'event' || stream === organisationStream) continue;
    if (!streams.get(stream)?.push(recorded)) streams.set(stream, [recorded]);
  }
  // An export has whole streams, so no patch lacks the events before it.
  for (const [stream, events] of streams) streams.set(stream, await withPatchesApplied(events, async () => []));
  return streams;
}

function tokensOf(usages: Usage[]) {
  const sum = (of: (usage: Usage) => number) => usages.reduce((total, usage) => total + of(usage), 0);
  return {
    input: sum(({ input }) => input),
    cacheRead: sum(({ cacheRead }) => cacheRead),
    cacheWrite: sum(({ cacheWrite, cacheWrite1h }) => cacheWrite + cacheWrite1h),
    output: sum(({ output }) => output),
  };
}

const usagesOf = ({ whole }: Task) => whole.events.flatMap((event) => (event.type === 'request' ? [event.usage] : []));

/** A line for each gap in a stream, and each task that is not in its stream exactly once and as it was sent. */
export function faultsIn(streams: Streams, tasks: readonly Task[]): string[] {
  const faults: string[] = [];
  const found = new Map<string, { repo: string; closings: number; digest: Digest }>();
  for (const [repo, events] of streams) {
    if (events.some(({ seq }, index) => seq !== index + 1)) faults.push(`${repo} has a gap`);
    for (const { event } of events) {
      if (!('digest' in event)) continue;
      const closings = (found.get(event.digest.id)?.closings ?? 0) + Number(event.type === 'task-closed');
      found.set(event.digest.id, { repo, closings, digest: event.digest });
    }
  }
  for (const task of tasks) {
    const { repo, closings, digest } = found.get(task.id) ?? {};
    found.delete(task.id);
    const verdict = digest?.outcome.source === 'reported' ? digest.outcome.success : undefined;
    const tokens = tokensOf(digest?.turns.map(({ usage }) => usage) ?? []);
    const stored = JSON.stringify([repo, closings, tokens, verdict, digest?.ending]);
    const { success, end } = task.whole;
    const sent = JSON.stringify([task.repo, 1, tokensOf(usagesOf(task)), task.verdict ?? success, end?.reason]);
    if (stored !== sent) faults.push(`${task.id} was sent as ${sent} and is stored as ${stored}`);
  }
  return [...faults, ...Array.from(found.keys(), (id) => `${id} should not be there`)];
}

/** By repository, summed from what was sent. */
export function totalsOf(tasks: readonly Task[]) {
  const repos = [...new Set(tasks.map(({ repo }) => repo))];
  const entries = repos.map((repo) => {
    const own = tasks.filter((task) => task.repo === repo);
    return [repo, { tasks: own.length, tokens: tokensOf(own.flatMap(usagesOf)) }];
  });
  return Object.fromEntries(entries);
}

export function audiencesOf(tasks: readonly Task[]): Audience[] {
  const texts = tasks.map(({ repo, whole: { task } }) => JSON.stringify({ repo, agent: task.agent, mode: task.mode }));
  return [...new Set(texts)].map((text) => JSON.parse(text));
}

/** A rebuild in this process, which shares no stored state, message or cache with the services. */
export function rebuiltFrom(streams: Streams, audiences: Audience[]) {
  const settings = presetSettings('default');
  const memories = new Map<string, InMemory>();
  for (const repo of [...streams.keys()].sort()) {
    const memory = new InMemory(learners, settings);
    for (const { event, at } of streams.get(repo)!) memory.add(event, at);
    memories.set(repo, memory);
  }
  const all = [...memories.values()];
  const priors = new Map(
    learners.map((each) => [
      each,
      new Map(
        each.priors?.(
          all.map((one) => one.section(each)),
          [...memories.keys()],
        ),
      ),
    ]),
  );
  const policies = audiences.map((audience) =>
    composePolicy(
      {
        section: (learner) => memories.get(audience.repo)?.section(learner),
        prior: (learner, group) => priors.get(learner)?.get(group),
      },
      { audience, settings, modelAvailable: true },
    ),
  );
  const unanswered = all.flatMap((memory) => skillProposer.requests!(memory.state(skillProposer))).length;
  return { policies, unanswered };
}

/** What each api replica answers. */
export function servedBy(service: Service, audiences: Audience[]) {
  const ask = async (api: ApiClient) => {
    const { rows } = await api.call(listTotals, { query: { by: 'repository', limit: 1_000 } });
    const histories = await Promise.all(audiences.map((query) => api.call(policyHistory, { query })));
    return {
      policies: await Promise.all(audiences.map((query) => api.call(getPolicy, { query }))),
      totals: Object.fromEntries(rows.map(({ key, tasks, tokens }) => [key, { tasks, tokens }])),
      books: rows,
      reasons: histories.map(({ reasons }) => reasons),
    };
  };
  return Promise.all(apiUrls(service).map((url) => ask(new ApiClient(url, service.token))));
}
