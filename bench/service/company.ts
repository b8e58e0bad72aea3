import { setTimeout as sleep } from 'node:timers/promises';
import { holdMs } from '@economizer/adapter/conversation/pace';
import { request } from '@economizer/adapter/service/http';
import { organisationStream } from '@economizer/contracts/organisation';
import { assignmentSchema, type TracePart } from '@economizer/contracts/trace';
import { dayMs } from '@economizer/format/day';
import { openPlatform } from '@economizer/platform/open';
import { Config } from '@economizer/platform/service/config';
import { hashOfSecret } from '../../apps/api/src/access/secrets';
import { taskPart } from '../../test/harness/batches';
import type { Service } from '../../test/harness/service';
import { feederOf, ingest } from './feeding';
import { sentLive } from './live-sending';
import { freshTasks, parcelsFor } from './workload';

/** The assumptions of the sizing. */
export const company = {
  developers: 10_000,
  /** 40 tasks for each developer in a day of eight hours, and a peak of three times the mean. */
  tasksPerSecond: (3 * 10_000 * 40) / (8 * 3_600),
  /** Everybody has a conversation open, which looks for a kill switch every 30 s. */
  lookupsPerSecond: 10_000 / 30,
  repositories: 5_000,
  /** Those in which work goes on at the peak, and how many tasks each has learned from. */
  busyRepositories: 1_000,
  earlierTasks: 10,
};

const repoOf = (number: number): string => `github.com/acme/service-${number}`;
const tokenOf = (developer: number): string => `eco_developer_${String(developer).padStart(32, '0')}`;
const workplaceOf = (developer: number): string => repoOf(developer % company.busyRepositories);

/** Gives every developer a token, in a store that no service uses yet. */
export async function signIn(env: Record<string, string>, dataFolder: string): Promise<void> {
  const platform = await openPlatform(new Config(env).target(dataFolder));
  const at = Date.now();
  const events = Array.from({ length: company.developers }, (_, developer) => {
    const grant = { actor: `developer-${developer}`, roles: ['adapter'], repos: ['*'], trusted: false };
    const token = { id: grant.actor, grant, issuedAt: at, expiresAt: at + dayMs };
    return { seq: developer + 1, at, event: { type: 'token-issued', token, hash: hashOfSecret(tokenOf(developer)) } };
  });
  await platform.events.append(organisationStream, events).finally(() => platform.close());
}

/** The conversations' commands are filler, so the busy repositories learn from the corpus's tasks first. */
export async function addHistory(service: Service): Promise<void> {
  const { repositories, busyRepositories, earlierTasks } = company;
  const tasks: TracePart[] = [];
  while (tasks.length < busyRepositories * earlierTasks) tasks.push(...freshTasks().flatMap((each) => each.tasks));
  const parcels = Array.from({ length: repositories }, (_, number) =>
    parcelsFor(repoOf(number), number < busyRepositories ? tasks.splice(0, earlierTasks) : [taskPart()], earlierTasks),
  );
  const feeder = await feederOf(service);
  await ingest(service, feeder, parcels.flat(), 32).finally(() => feeder.close());
}

/** A task of long ago would have its outcome fall due at once, and the summary of a past month made anew. */
function endingNow(part: TracePart): TracePart {
  const laterMs = Date.now() - (part.end?.at ?? Date.now());
  const isTime = (key: string): boolean => key === 'at' || key === 'startedAt';
  return JSON.parse(JSON.stringify(part), (key, value: number) => (isTime(key) ? value + laterMs : value)) as TracePart;
}

/** The task as a developer's own, in an arm, under ids that no other `round` has. */
function asLive(part: TracePart, developer: number, round: string): TracePart {
  const [arm, probability] = Math.random() < 0.1 ? ['control', 0.1] : ['treatment', 0.9];
  const assignment = assignmentSchema.parse({ arm, probability, policyVersion: 'played' });
  const conversation = `${round}-${developer}`;
  return {
    ...part,
    task: { ...part.task, conversation, source: 'live', mode: 'interactive', assignment },
    events: part.events.map((event) => ('id' in event ? { ...event, id: `${conversation}-${event.id}` } : event)),
  };
}

export interface Played {
  /** How long the tasks take at the peak rate, and how long they did take. */
  seconds: number;
  tookSeconds: number;
  /** The tasks that the receipts told of. */
  closed: number;
  retries: number;
}

/**
 * Plays tasks at the company's peak rate, over HTTP with the adapter's own client. Within minutes hardly any developer
 * ends two tasks, so each is another's. A task's batches keep their order, at random times.
 */
export async function playPeak(url: string, tasks: readonly TracePart[], round: string): Promise<Played> {
  const seconds = tasks.length / company.tasksPerSecond;
  const bodies = tasks.map((task, developer) =>
    sentLive(workplaceOf(developer), asLive(endingNow(task), developer, round), holdMs.interactive),
  );
  let [closed, retries] = [0, 0];
  const start = performance.now();
  const at = (second: number): Promise<void> => sleep(Math.max(0, start + 1000 * second - performance.now()));
  const ask = async (developer: number, wanted: { path: string; body?: string; etag?: string }) => {
    for (let tries = 1; ; tries++) {
      const asking = request({ url, token: tokenOf(developer) }, { ...wanted, timeoutMs: 30_000 });
      const answer = await asking.catch(() => undefined);
      if (answer && answer.status < 400) return answer;
      if (tries === 30) throw new Error(`${wanted.path} answered ${answer?.status ?? 'nothing'}.`);
      retries += 1;
      await sleep(1_000);
    }
  };

  const sending = bodies.map(async (ofTask, developer) => {
    const times = ofTask.map(() => Math.random() * seconds).sort((a, b) => a - b);
    for (const [index, body] of ofTask.entries()) {
      await at(times[index] ?? 0);
      const { json } = await ask(developer, { path: '/v1/events', body });
      closed += (json as { closed: number }).closed;
    }
  });
  const lookingUp = Array.from({ length: company.developers }, async (_, developer) => {
    const query = `repo=${workplaceOf(developer)}&agent=claude-code&mode=interactive&environment=laptop-${developer % 23}`;
    const everySeconds = company.developers / company.lookupsPerSecond;
    let etag: string | undefined;
    for (let second = Math.random() * everySeconds; second < seconds; second += everySeconds) {
      await at(second);
      ({ etag } = await ask(developer, { path: `/v1/policy?${query}`, etag }));
    }
  });
  await Promise.all([...sending, ...lookingUp]);
  return { seconds, tookSeconds: (performance.now() - start) / 1000, closed, retries };
}
