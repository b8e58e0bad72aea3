import type { Digest } from '@economizer/contracts/digest';
import type { Preset } from '@economizer/contracts/settings';
import type { SkillDecision, SkillSettings } from '@economizer/contracts/skills';
import type { CallEvent, TraceEvent, TracePart } from '@economizer/contracts/trace';
import { InMemory } from '@economizer/policy/memory';
import { presetSettings } from '@economizer/policy/settings';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { skillProposer } from '@economizer/skills/proposer';
import { listSkills } from '@economizer/skills/report';
import { serveSkills } from '@economizer/skills/serve';
import { digestOf } from '@economizer/traces/digest/digest';

const call = { type: 'call', tool: 'Bash', kind: 'shell', outputChars: 100 } as const;

export const ok = (command: string): CallEvent => ({ ...call, command, status: 'ok', exitCode: 0 });
export const fails = (command: string, excerpt: string): CallEvent => ({
  ...call,
  command,
  status: 'failed',
  exitCode: 2,
  excerpt,
});
export const missing = (command: string): CallEvent =>
  fails(command, `bash: line 1: ${command.split(' ')[0]}: command not found`);
export const refused = (excerpt: string): CallEvent => ({ ...call, status: 'refused', excerpt });
export const edit = (...paths: string[]): CallEvent => ({ ...call, tool: 'Edit', kind: 'edit', status: 'ok', paths });

/** One fact, and the ways in which a task can meet it. */
export const runner = {
  text: '`jest` is not available here; run tests with `bin/check` instead.',
  stumbles: [missing('jest src'), ok('bin/check src')],
  knows: [ok('bin/check src')],
  disproves: [ok('jest src')],
};

export interface Who {
  actor?: string;
  trusted?: boolean;
  agent?: string;
  environment?: string;
  conversation?: string;
  prompt?: number;
  /** A file of its own, unless given. */
  edits?: string[];
  given?: string[];
  /** Imported, and older than every live task. */
  late?: boolean;
}

let tasks = 0;

export function part(calls: readonly CallEvent[], who: Who = {}): TracePart {
  const number = ++tasks;
  const { agent = 'claude-code', environment, conversation = `run-${number}`, prompt = 0, given, late } = who;
  const usage = { input: 10, cacheRead: 1000, cacheWrite: 0, cacheWrite1h: 0, output: 10 };
  const applied = { skills: given ?? [], injectedTokens: 0, maskedTools: [] };
  const assignment = given && { arm: 'treatment' as const, probability: 0.9, policyVersion: 'v', trials: [], applied };
  const time = late
    ? { source: 'import' as const, startedAt: number }
    : { source: 'live' as const, startedAt: 1.7e12 + number };
  const events = [edit(...(who.edits ?? [`src/file-${number}.js`])), ...calls].flatMap((each): TraceEvent[] => [
    { type: 'request', model: 'scripted', usage },
    each,
  ]);
  const task = { agent, conversation, prompt, mode: 'headless' as const, environment, assignment, ...time };
  return { task, capture: 'live', from: 0, events, end: { reason: 'completed' } };
}

export function task(calls: readonly CallEvent[], who: Who = {}): Digest {
  return digestOf(part(calls, who), { id: who.actor ?? 'fleet', trusted: who.trusted ?? who.actor === undefined });
}

/** The two learners of one repository. */
export class Repository {
  readonly settings;
  readonly memory;

  constructor(preset: Preset = 'default', skills: Partial<SkillSettings> = {}) {
    const base = presetSettings(preset);
    this.settings = { ...base, skills: { ...base.skills, ...skills } };
    this.memory = new InMemory([skillProposer, detectorEvaluator], this.settings);
  }

  close(digest: Digest): this {
    this.memory.add({ type: 'task-closed', digest }, digest.startedAt);
    return this;
  }

  run(calls: readonly CallEvent[], who: Who = {}, times = 1): this {
    for (let done = 0; done < times; done++) this.close(task(calls, who));
    return this;
  }

  decide(decision: SkillDecision, text: string): this {
    this.memory.add({ type: 'skill-decided', skill: this.skill(text).id, decision });
    return this;
  }

  get state() {
    return this.memory.state(detectorEvaluator);
  }

  get question() {
    return skillProposer.requests?.(this.memory.state(skillProposer))[0];
  }

  /** As a model would answer the open question. */
  answer(...facts: unknown[]): this {
    const { id: request, purpose, task } = this.question!;
    const usage = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };
    this.memory.add({ type: 'model-answered', request, purpose, task, model: 'scripted', usage, answer: { facts } });
    return this;
  }

  get skills() {
    return listSkills(this.state, this.settings.skills);
  }

  skill(text: string) {
    const found = this.skills.find((each) => each.text === text);
    if (!found)
      throw new Error(`No skill says "${text}". There are: ${JSON.stringify(this.skills.map((each) => each.text))}`);
    return found;
  }

  policy({ agent = 'claude-code', environment }: Who = {}) {
    const audience = { repo: 'example.com/acme/shop', agent, mode: 'headless' as const, environment };
    return serveSkills(this.memory.section(detectorEvaluator), { audience, settings: this.settings });
  }

  served(who: Who = {}): string[] {
    return this.policy(who).skills.map(({ text }) => text);
  }
}
