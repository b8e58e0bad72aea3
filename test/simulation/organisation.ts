import type { Actor, Digest } from '@economizer/contracts/digest';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { CallEvent, TraceEvent } from '@economizer/contracts/trace';
import { digestOf } from '@economizer/traces/digest/digest';
import { type Chore, chores, type Machine } from './chores';

/** The agent's tools: the tokens of each definition, and the share of tasks that would call it. */
export const simulatedTools = [
  { name: 'Bash', tokens: 900, useRate: 1 },
  { name: 'Read', tokens: 500, useRate: 1 },
  { name: 'Edit', tokens: 400, useRate: 1 },
  { name: 'Grep', tokens: 700, useRate: 0.4 },
  { name: 'TodoWrite', tokens: 1500, useRate: 0.15 },
  { name: 'WebFetch', tokens: 400, useRate: 0.005 },
  { name: 'WebSearch', tokens: 500, useRate: 0.005 },
  { name: 'NotebookEdit', tokens: 400, useRate: 0.002 },
  { name: 'mcp__tracker__search', tokens: 1200, useRate: 0.005 },
  { name: 'mcp__browser__open', tokens: 1800, useRate: 0.002 },
  { name: 'mcp__metrics__query', tokens: 1100, useRate: 0.001 },
];

export const simulatedEnvironments = ['linux-ci', 'linux-desktop', 'macos'];

export interface Scenario {
  seed: number;
  actors: number;
  tasks: number;
  /** Of actors. A broken machine has the same environment fingerprint as the sound ones around it. */
  brokenShare: number;
  controlShare: number;
}

/** A task about to start. */
export interface Arrival {
  /** Counts from 1. */
  number: number;
  actor: Actor;
  audience: Audience;
  control: boolean;
  machine: Machine;
  /** What it has to do in the shell. */
  chores: Chore[];
  /** The tools that it calls if they are offered. */
  wantedTools: string[];
}

/** Mulberry32. */
function randomFrom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** The tasks of a made-up organisation in one repository. They depend on the seed alone, not on any policy. */
export function* arrivals(scenario: Partial<Scenario> = {}): Generator<Arrival> {
  const { seed = 1, actors = 200, tasks = 10_000, brokenShare = 0.02, controlShare = 0.1 } = scenario;
  const random = randomFrom(seed);
  for (let number = 1; number <= tasks; number++) {
    const who = Math.floor(random() * actors);
    const environment = simulatedEnvironments[who % simulatedEnvironments.length];
    yield {
      number,
      actor: { id: `actor-${who}`, trusted: false },
      audience: { repo: 'example.com/acme/shop', agent: 'claude-code', mode: 'headless', environment },
      control: random() < controlShare,
      machine: { broken: who < actors * brokenShare, progress: number / tasks },
      chores: chores.filter(({ share }) => random() < share),
      wantedTools: simulatedTools.filter(({ useRate }) => random() < useRate).map(({ name }) => name),
    };
  }
}

const usage = { input: 10, cacheRead: 12_000, cacheWrite: 400, cacheWrite1h: 0, output: 150 };

/** Plays the task under a policy. A task of the control group ignores it. */
export function perform(arrival: Arrival, policy: Partial<Pick<Policy, 'skills' | 'maskedTools'>>): Digest {
  const { number, actor, audience, control, machine, wantedTools } = arrival;
  const { skills = [], maskedTools = [] } = control ? {} : policy;
  const offered = simulatedTools.filter(({ name }) => !maskedTools.includes(name));
  const done = { type: 'call', status: 'ok', outputChars: 200 } as const;
  const file = `src/part-${number % 97}.js`;
  const told = skills.map(({ text }) => text).join('\n');

  const calls: CallEvent[] = [
    { ...done, tool: 'Bash', kind: 'shell', command: 'git status' },
    { ...done, tool: 'Read', kind: 'read', paths: [file] },
    { ...done, tool: 'Edit', kind: 'edit', paths: [file] },
    ...offered
      .filter(({ name, useRate }) => useRate < 1 && wantedTools.includes(name))
      .map(({ name }): CallEvent => ({ ...done, tool: name, kind: 'other' })),
    ...arrival.chores.flatMap((chore) => chore.calls(machine, told)),
  ];
  const events: TraceEvent[] = [
    { type: 'catalog', tools: offered.map(({ name, tokens }) => ({ name, tokens })) },
    ...calls.flatMap((call): TraceEvent[] => [{ type: 'request', model: 'simulated', usage }, call]),
  ];
  const { agent, mode, environment } = audience;
  const assignment = {
    arm: control ? ('control' as const) : ('treatment' as const),
    probability: control ? 0.1 : 0.9,
    policyVersion: 'simulated',
    trials: [],
    applied: { skills: skills.map(({ id }) => id), injectedTokens: 0, maskedTools },
  };
  const task = {
    agent,
    mode,
    environment,
    assignment,
    conversation: `run-${number}`,
    prompt: 0,
    startedAt: number * 60_000,
  };
  return digestOf({ task: { ...task, source: 'live' }, events, end: { reason: 'completed' } }, actor);
}
