// The library for a harness of your own: `require('economizer/client')`.
import { randomUUID } from 'node:crypto';
import { cacheFields } from '@economizer/contracts/cache-fields';
import type { CacheLifetime, Mode } from '@economizer/contracts/names';
import { Conversation } from './conversation/conversation';
import { prepare } from './conversation/prepare';
import type { Ending } from './conversation/task-buffer';
import { isDisabled } from './disabled';
import type { Env } from './options';
import { AgentLevers } from './policy/levers';
import { namedIn, type Pin, type PinnedPlan } from './policy/pin';
import { Service } from './service/service';
import { Outbox, type Shortfall } from './spool/outbox';

export type { Usage } from '@economizer/contracts/trace';
export type { RawCall } from '@economizer/traces/capture/call';
export type { Conversation } from './conversation/conversation';
export type { Reaction } from './conversation/reaction';
export type { Ending, Shortfall };

/** `cacheLifetime` and `trials` repeat parts of `values`. */
export interface Plan extends PinnedPlan {
  cacheLifetime?: CacheLifetime;
  /** The trials that were drawn `on`. */
  trials: { lever: string; value: string }[];
}

export interface SessionOptions {
  /** Your harness's name. Each name has its own policy. */
  agent: string;
  /** The tools that you could offer the model. */
  tools?: readonly string[];
  /** A tool that it names is never masked. It is sent only to the relevance judge, where that is on. */
  task?: string;
  /** The id of an earlier conversation to take up, with the policy that it had. */
  resume?: string;
  mode?: Mode;
  cwd?: string;
  /** The levers that you will apply if `conversation.plan.values` has them, such as `cache` and `effort`. */
  levers?: readonly string[];
  /** Where the `ECONOMIZER_*` settings are read. */
  env?: Env;
}

export interface Session {
  conversation: Conversation & { plan: Plan };
  /** Those of your tools that are not masked. */
  tools: string[];
  /** Why a budget's cap refuses new headless runs. If it is set, print it, close the session and exit 75. */
  refusal?: string;
  /** Ends the last task, and sends for up to 5 s. What is left stays in the spool for the next session. */
  close(ending?: Ending): Promise<Shortfall>;
}

/** Getters, so that a lever that is turned off in mid-conversation leaves these fields too. */
function publicPlan({ plan, assignment }: Pin): Plan {
  const isOnTrial = (lever: string): boolean => assignment?.trials.some((trial) => trial.lever === lever) ?? false;
  const trials = (): Plan['trials'] =>
    Object.entries(plan.values).flatMap(([lever, value]) => (isOnTrial(lever) ? { lever, value } : []));
  return Object.defineProperties(plan, {
    cacheLifetime: { get: () => cacheFields.policy(plan.values).cacheLifetime ?? undefined },
    trials: { get: trials },
  }) as Plan;
}

/** Opens a conversation and begins its first task. It never rejects because of the service. Undefined where it is disabled. */
export async function openSession(options: SessionOptions): Promise<Session | undefined> {
  const { tools = [], task, resume, mode = 'headless', cwd = process.cwd(), levers = [], env = process.env } = options;
  const agent = options.agent.trim().toLowerCase();
  if (!/^[^\p{Cc}]{1,200}$/u.test(agent)) throw new TypeError('`agent` must be a name of 1 to 200 characters.');
  if (isDisabled(env)) return undefined;

  const id = resume ?? randomUUID();
  const named = namedIn(task);
  const keeps = (tool: string): boolean => named(tool) || !tools.includes(tool);
  const start = {
    agent,
    mode,
    cwd,
    conversation: id,
    isNew: !resume,
    task,
    levers: new AgentLevers(
      agent,
      { mode, canAddFlags: false, canInstruct: true, hasPlugin: false, settings: new Map() },
      levers,
    ),
    keeps,
    chosen: true,
  };
  const setup = await (async () => prepare(new Service(env), start))().catch(() => undefined);
  if (!setup) return undefined;

  const outbox = new Outbox(setup.service);
  const conversation = new Conversation(id, setup, outbox, { since: Date.now(), mayStop: true });
  const { maskedTools } = conversation.plan;
  const offered = tools.filter((tool) => !maskedTools.includes(tool));
  conversation.pin.applied({ maskedTools });
  conversation.beginTask();
  if (offered.length > 0) conversation.record({ type: 'catalog', tools: offered.map((name) => ({ name })) });
  return {
    conversation: Object.assign(conversation, { plan: publicPlan(setup.pin) }),
    tools: offered,
    refusal: mode === 'headless' ? setup.capReached : undefined,
    async close(ending) {
      conversation.close(ending);
      return outbox.flush(setup.service.options.flushMs).finally(() => outbox.close());
    },
  };
}
