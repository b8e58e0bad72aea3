import type { GuardPolicy } from '@economizer/contracts/loops';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { Assignment } from '@economizer/contracts/trace';
import { leverNamed } from '@economizer/levers/registry';
import { plainName, maskableOf } from '@economizer/tools/protection';
import type { Meter } from '../status/meter';
import type { AgentLevers } from './levers';

/** What one conversation is to be given. Empty for the control arm. */
export interface PinnedPlan {
  skills: Policy['skills'];
  maskedTools: string[];
  /** By lever. */
  values: Record<string, string>;
  /** Where `acts` is false, the guard records what it would have done. */
  guard?: { rules: GuardPolicy; acts: boolean };
}

/** All that a conversation keeps from its start to its last resume. */
export interface Pin {
  plan: PinnedPlan;
  /** Absent where the conversation began with no policy: it then joins no arm. */
  assignment?: Assignment;
  /** Whether the model has been given the plan's skills and instructions. */
  told: boolean;
  /** Notes that have yet to be sent to the model. */
  owed: string[];
  /** How many tasks have begun. */
  tasks: number;
  /** By lever: what it remembers of the conversation. */
  memory: Record<string, object>;
  /** These two are for `economizer status`. */
  audience?: Audience;
  meter?: Meter;
}

export interface Capabilities {
  agent: string;
  levers: Pick<AgentLevers, 'whySkipped'>;
  /** Whether a tool must stay, whatever the policy says. */
  keeps(tool: string): boolean;
  /** The levers that the person has turned off. */
  turnedOff?: readonly string[];
}

export function emptyPin(): Pin {
  return { plan: { skills: [], maskedTools: [], values: {} }, told: false, owed: [], tasks: 0, memory: {} };
}

/** Draws the arm and the trials. What can be applied is settled before the draw, so that it cannot favour an arm. */
export function drawPin(policy: Policy, capabilities: Capabilities, random: () => number = Math.random): Pin {
  const pin = emptyPin();
  const control = random() < policy.controlShare;
  const assignment: Assignment = (pin.assignment = {
    arm: control ? 'control' : 'treatment',
    probability: control ? policy.controlShare : 1 - policy.controlShare,
    policyVersion: policy.version,
    trials: [],
    applied: { skills: [], injectedTokens: 0, maskedTools: [] },
  });
  const { turnedOff = [] } = capabilities;
  for (const lever of turnedOff) {
    const isServed = policy.levers[lever] === 'on' || policy.trials.some((trial) => trial.lever === lever);
    if (isServed) (assignment.skipped ??= {})[lever] = 'turned-off';
  }
  const open = Object.entries(policy.values).filter(([lever, value]) => {
    if (turnedOff.includes(lever)) return false;
    const skipped = capabilities.levers.whySkipped(lever, value);
    if (skipped) (assignment.skipped ??= {})[lever] = skipped;
    return !skipped;
  });
  const isGiven = (lever: string): boolean => {
    if (turnedOff.includes(lever)) return false;
    const trial = policy.trials.find((each) => each.lever === lever);
    if (control || !trial) return !control;
    const on = random() < trial.share;
    assignment.trials.push({
      id: trial.id,
      lever,
      arm: on ? 'on' : 'off',
      probability: on ? trial.share : 1 - trial.share,
      ...(leverNamed(lever)?.trigger && { value: policy.values[lever] }),
    });
    return on;
  };
  pin.plan.values = Object.fromEntries(open.filter(([lever]) => isGiven(lever)));
  if (isGiven('skills')) pin.plan.skills = policy.skills;
  if (isGiven('tools')) pin.plan.maskedTools = masksOf(policy, capabilities);
  const rules = policy.guard ?? policy.observed.guard;
  if (rules) pin.plan.guard = { rules, acts: isGiven('loops') && policy.guard !== null };
  return pin;
}

export function masksOf(policy: Pick<Policy, 'maskedTools'>, capabilities: Omit<Capabilities, 'levers'>): string[] {
  const kept = policy.maskedTools.filter((tool) => !plainName.test(tool) || capabilities.keeps(tool));
  return maskableOf(capabilities.agent, policy.maskedTools, kept);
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
