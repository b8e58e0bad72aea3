import type { Bill } from '@economizer/contracts/api/bill';
import type { listBudgets, NamedStanding } from '@economizer/contracts/api/budgets';
import type { explainPolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { taskIdOf } from '@economizer/contracts/hash';
import type { Audience } from '@economizer/contracts/policy';
import { within } from '@economizer/network/deadline';
import { diagnose } from '@economizer/network/failure';
import { fields, isFields, text } from '@economizer/traces/fields';
import { liveEnvironment } from '@economizer/traces/identity/environment';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { agents } from '../agents/registry';
import { isDisabled } from '../disabled';
import { installations } from '../install/installation';
import type { Env } from '../options';
import { isPolicy } from '../policy/check';
import type { Pin } from '../policy/pin';
import { Pins } from '../policy/pins';
import { Switches } from '../policy/switches';
import { problemOf, queryOf, request } from '../service/http';
import { Service } from '../service/service';
import { billFor } from './cost';
import { type LeverStatus, leverStatuses, type SkillStatus, skillStatuses } from './reasons';
import type { Meter } from './meter';

export type Explanation = Answer<typeof explainPolicy>;

export interface Wanted {
  agent?: string;
  conversation?: string;
}

export interface ConversationStatus extends Omit<Meter, 'requests'> {
  id: string;
  /** Its page on the dashboard. */
  url: string;
  activeAt: number;
  tasks: number;
  /** Null where it began without a policy. */
  arm: 'control' | 'treatment' | null;
  policyVersion?: string;
  /** Null where the service could not be asked. */
  bill: Bill | null;
}

/** Of the conversation or, where there is none, of what a new one would be offered. */
export interface Status extends Audience {
  server: string;
  /** What keeps Economizer from acting here, or this report from being complete. */
  notices: string[];
  conversation: ConversationStatus | null;
  levers: LeverStatus[];
  skills: SkillStatus[];
  /** Your own, for this month. */
  budget: NamedStanding | null;
}

const timeoutMs = 3_000;

function findConversation(home: string, root: string, wanted: Wanted) {
  const found = (wanted.agent ? [wanted.agent] : agents.map(({ name }) => name)).flatMap((agent) => {
    const pins = new Pins(home, agent);
    const id = wanted.conversation ?? pins.latestOfClone(root);
    const pin = id === undefined ? undefined : pins.of(id);
    return id !== undefined && pin ? { agent, id, pin, activeAt: pins.savedAt(id) } : [];
  });
  if (wanted.conversation !== undefined && found.length === 0)
    throw new Error(`This machine has no record of the conversation ${wanted.conversation}. Give the agent's own id.`);
  return found.sort((a, b) => b.activeAt - a.activeAt)[0];
}

/** Gives the cause in place of an answer. */
async function get({ connection }: Service, path: string): Promise<Record<string, unknown> | string> {
  const asking = request(connection, { path, timeoutMs }).catch((error: unknown) => error as Error);
  const answer = (await within(timeoutMs, asking)) ?? new Error('no answer in time');
  if (answer instanceof Error) return diagnose(connection.url, answer).detail;
  if (answer.status === 200 && isFields(answer.json)) return answer.json;
  return problemOf(answer) ?? `${connection.url} answered ${answer.status}.`;
}

/** A cap that stops new headless runs here, and the person's own budget. A failure is told with the policy's. */
async function budgetsOf(service: Service, { repo, workload }: Audience) {
  const [cap, listed, { value: me }] = await Promise.all([
    get(service, `/v1/budgets/cap?${queryOf({ repo, workload })}`),
    get(service, '/v1/budgets'),
    service.me.get(),
  ]);
  const { budgets = [], eachPerson } = fields(listed) as Partial<Answer<typeof listBudgets>>;
  const own = [...budgets, ...(eachPerson?.people ?? [])].find(({ actor }) => actor && actor === me?.grant.actor);
  return { capReached: text(fields(cap).reached), own: own ?? null };
}

async function usageOf(service: Service, repo: string, { meter }: Pin): Promise<Pick<ConversationStatus, 'bill'>> {
  if (!meter) return { bill: null };
  const { requests: _, ...shown } = meter;
  return { ...shown, bill: (await billFor(service.connection, repo, meter)) ?? null };
}

/** What the newest conversation in a clone was given, and why not more. It works without the service, with less to say. */
export async function statusOf(env: Env, cwd: string, wanted: Wanted): Promise<Status> {
  const service = new Service(env);
  const { home, workload } = service.options;
  const repository = repositoryOf(cwd);
  const found = findConversation(home, repository.root, wanted);
  const audience = found?.pin.audience ?? {
    repo: await service.keyOf(repository),
    agent: found?.agent ?? wanted.agent ?? installations(env)[0]?.agent ?? 'claude-code',
    mode: 'interactive',
    environment: liveEnvironment(env),
    workload,
  };
  const { repo } = audience;
  const [answer, isCaptured, usage, budgets] = await Promise.all([
    get(service, `/v1/policy/explanation?${queryOf(audience)}`),
    service.captures(repo),
    found && usageOf(service, repo, found.pin),
    budgetsOf(service, audience),
  ]);
  const explanation = typeof answer !== 'string' && isPolicy(answer.policy) ? (answer as Explanation) : undefined;
  const facts = { pin: found?.pin, explanation, turnedOff: new Switches(home).offIn(env, found?.id) };
  const notices = [
    isDisabled(env) && 'ECONOMIZER_DISABLE is set: agents run untouched.',
    typeof answer === 'string' && `${answer} Only what this machine knows is shown; \`economizer doctor\` tells more.`,
    explanation && !isCaptured && `Installed hooks leave ${repo} alone: no capture pattern matches it.`,
    explanation?.policy.notice,
    budgets.capReached,
  ];
  const server = service.connection.url;
  return {
    ...audience,
    server,
    notices: notices.filter((notice) => typeof notice === 'string'),
    conversation:
      found && usage
        ? {
            id: found.id,
            url: `${server}/conversations/${taskIdOf({ ...audience, conversation: found.id, prompt: found.pin.meter?.isPartial ? Math.max(0, found.pin.tasks - 1) : 0 })}`,
            activeAt: found.activeAt,
            tasks: found.pin.tasks,
            arm: found.pin.assignment?.arm ?? null,
            policyVersion: found.pin.assignment?.policyVersion,
            ...usage,
          }
        : null,
    levers: leverStatuses(facts),
    skills: skillStatuses(facts),
    budget: budgets.own,
  };
}
