import type { GuardPolicy } from '@economizer/contracts/loops';
import type { CacheLifetime } from '@economizer/contracts/names';
import type { Policy } from '@economizer/contracts/policy';
import type { Assignment } from '@economizer/contracts/trace';
import { plainName, untied } from '@economizer/tools/protection';

/** What one conversation is to be given. Empty for the control arm. */
export interface Plan {
  skills: Policy['skills'];
  maskedTools: string[];
  cacheLifetime?: CacheLifetime;
  /** The trials that were drawn `on`. */
  trials: { lever: string; value: string }[];
  /** Where `acts` is false, the guard records what it would have done. */
  guard?: { rules: GuardPolicy; acts: boolean };
}

/** All that a conversation keeps from its start to its last resume. */
export interface Pin {
  plan: Plan;
  /** Absent where the conversation began with no policy: it then joins no arm. */
  assignment?: Assignment;
  /** Whether the model has been given the plan's skills and instructions. */
  told: boolean;
  /** Notes that the model is still owed. */
  owed: string[];
  /** How many tasks have begun. */
  tasks: number;
  /** The files that the model has seen as source views. */
  viewed?: { level: string; paths: string[] };
}

export interface Latitude {
  agent: string;
  /** The levers that this launch can apply: `cache`, and those of trials. One that the user has set is not among them. */
  levers: readonly string[];
  /** Whether a tool must stay, whatever the policy says. */
  keeps(tool: string): boolean;
}

export function emptyPin(): Pin {
  return { plan: { skills: [], maskedTools: [], trials: [] }, told: false, owed: [], tasks: 0 };
}

/** Draws the arm and the trials. What can be applied is settled before the draw, so that it cannot favour an arm. */
export function drawPin(policy: Policy, latitude: Latitude, random: () => number = Math.random): Pin {
  const pin = emptyPin();
  const control = random() < policy.controlShare;
  const assignment: Assignment = (pin.assignment = {
    arm: control ? 'control' : 'treatment',
    probability: control ? policy.controlShare : 1 - policy.controlShare,
    policyVersion: policy.version,
    trials: [],
    applied: { skills: [], injectedTokens: 0, maskedTools: [] },
  });
  const rules = policy.guard ?? policy.observed.guard;
  if (rules) pin.plan.guard = { rules, acts: !control && policy.guard !== null };
  if (control) return pin;

  pin.plan.skills = policy.skills;
  pin.plan.maskedTools = masksOf(policy, latitude);
  if (policy.cacheLifetime && latitude.levers.includes('cache')) pin.plan.cacheLifetime = policy.cacheLifetime;
  for (const { id, lever, value, share } of policy.trials) {
    if (!latitude.levers.includes(lever)) continue;
    const on = random() < share;
    assignment.trials.push({ id, lever, arm: on ? 'on' : 'off', probability: on ? share : 1 - share });
    if (on) pin.plan.trials.push({ lever, value });
  }
  return pin;
}

export function masksOf(policy: Pick<Policy, 'maskedTools'>, latitude: Latitude): string[] {
  const kept = policy.maskedTools.filter((tool) => !plainName.test(tool) || latitude.keeps(tool));
  const rest = policy.maskedTools.filter((tool) => !kept.includes(tool));
  return kept.length === 0 ? rest : untied(latitude.agent, rest, kept);
}

export function trialValue(plan: Plan, lever: string): string | undefined {
  return plan.trials.find((trial) => trial.lever === lever)?.value;
}

/** Tells whether any of the texts has a tool's name in it as a word. */
export function namedIn(...texts: (string | undefined)[]): (tool: string) => boolean {
  const words = new Set<string>();
  for (const [word] of texts.join(' ').matchAll(/\w(?:[\w.:-]*\w)?/g)) {
    words.add(word);
    for (const piece of word.split(/[.:]/)) words.add(piece);
  }
  return (tool) => words.has(tool);
}
