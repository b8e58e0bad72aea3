import type { Mode } from '@economizer/contracts/names';
import type { Audience } from '@economizer/contracts/policy';
import type { LiveContext } from '@economizer/levers/binding';
import { liveEnvironment } from '@economizer/traces/identity/environment';
import { repositoryOf } from '@economizer/traces/identity/repository';
import type { AgentLevers } from '../policy/levers';
import { override } from '../policy/notes';
import { drawPin, emptyPin, type Capabilities, masksOf, type Pin } from '../policy/pin';
import { Pins } from '../policy/pins';
import { Switches, turnOff } from '../policy/switches';
import { capReached } from '../service/cap';
import type { Service } from '../service/service';

export interface ConversationStart extends Capabilities {
  levers: AgentLevers;
  mode: Mode;
  cwd: string;
  /** The conversation that is taken up or forked. With `isNew`, or absent, nothing is. */
  conversation?: string;
  /** Whether the model has seen no text of this conversation yet. */
  isNew: boolean;
  /** It leaves the machine only for the relevance judge, where that is on. */
  task?: string;
  /** The agent's own, where they are known. They can add to its instructions. */
  args?: readonly string[];
  /** Whether the person chose to trace this run, as against hooks that are installed for all of their work. */
  chosen: boolean;
  /** Work that `keeps` depends on. It is waited for beside the policy. */
  settling?: Promise<unknown>;
}

/** What is settled before a conversation's first request. */
export interface Setup extends Pick<LiveContext<string>, 'namedBy'> {
  service: Service;
  audience: Audience;
  /** The top of the clone or worktree. */
  root: string;
  pin: Pin;
  levers: AgentLevers;
  chosen: boolean;
  /** Why a budget's cap refuses new headless runs. */
  capReached?: string;
}

/** Undefined where the organisation does not capture this repository. It waits no longer than its deadline. */
export async function prepare(service: Service, start: ConversationStart): Promise<Setup | undefined> {
  const { agent, mode, cwd, conversation, task, levers, chosen } = start;
  const repository = repositoryOf(cwd);
  const [repo, root] = [await service.keyOf(repository), repository.root];
  if (!chosen && !(await service.captures(repo))) return undefined;
  const audience = { repo, agent, mode, environment: liveEnvironment(service.env), workload: service.options.workload };
  const [{ value: policy, isFresh }] = await Promise.all([service.policyFor(audience).get(), start.settling]);
  // A person who is told a little later loses nothing, so only a headless run waits long for the answer.
  const { cached, uncached } = service.options.deadlineMs;
  const reason =
    policy?.hasCap && (await capReached(service.connection, audience, mode === 'headless' ? uncached : cached));

  const pinned = conversation === undefined ? undefined : new Pins(service.options.home, agent).of(conversation);
  if (policy?.relevanceJudge || (pinned?.plan ?? policy)?.maskedTools.length) {
    const { keepingNeeded } = await import('../instructions/needed');
    start = { ...start, keeps: await keepingNeeded(start, service.env, root) };
  }
  const namedBy: Setup['namedBy'] = async (prompt) => {
    const { namedInInstructions } = await import('../instructions/needed');
    return namedInInstructions({ ...start, task: `${task ?? ''}\n${prompt}` }, service.env, root);
  };
  const turnedOff = new Switches(service.options.home).offIn(service.env, conversation);
  // A conversation that began without a policy goes on without one: a mask would now rewrite its whole cache.
  if (pinned ?? !start.isNew) {
    const pin = pinned ?? emptyPin();
    if (policy) override(pin, policy);
    turnOff(pin, turnedOff);
    pin.plan.maskedTools = masksOf(pin.plan, start);
    return { service, audience, root, pin, levers, chosen, namedBy, capReached: reason };
  }

  const pin = policy ? drawPin(policy, { ...start, turnedOff }) : emptyPin();
  // A service that has just missed its deadline is not waited for a second time.
  const isMasked =
    pin.assignment?.arm === 'treatment' &&
    !turnedOff.includes('tools') &&
    !pin.assignment.trials.some(({ lever, arm }) => lever === 'tools' && arm === 'off');
  if (isFresh && policy?.relevanceJudge && isMasked && mode === 'headless' && task) {
    const { judgeRelevance } = await import('../policy/relevance');
    pin.plan.maskedTools = masksOf((await judgeRelevance(service, audience, task, conversation)) ?? policy, start);
  }
  return { service, audience, root, pin, levers, chosen, namedBy, capReached: reason };
}
