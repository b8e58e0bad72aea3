import type { Records } from '@economizer/contracts/learner';
import type { SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import type { Findings } from '../detectors/detect';
import type { Evidence, Fact, TaskOrigin } from '../fact';
import { isContradicted, emptySummary, type Observation, type EvidenceSummary, addObservation } from './summary';

const examplesKept = 10;
const agentsKept = 16;

/** What a conversation has shown so far, as bits. */
const flags = { exercised: 1, needed: 2, confirmed: 4, contradicted: 8 };

export interface Example extends Pick<TaskOrigin, 'task' | 'at' | 'actor' | 'agent' | 'environment'> {
  verdict: 'confirmed' | 'contradicted';
  detail?: string;
}

export interface EnvironmentEvidence {
  /** Empty for tasks that named none. */
  environment: string;
  summary: EvidenceSummary;
}

/** A fact under test. */
export interface Skill {
  fact: Fact;
  /** Its status after the last event, and since when. */
  status: SkillStatus;
  since: number;
  /** Over all environments. */
  overall: EvidenceSummary;
  /** From the least to the most recently seen. */
  byEnvironment: EnvironmentEvidence[];
  confirmingAgents: string[];
  /** Agents for which it is false where it is true for others. */
  exemptAgents: string[];
  /** The event at which it began to be tracked. A fact that is dropped and tracked again starts afresh. */
  trackedAt: number;
  examples: Example[];
  /** Tasks here were given it as a shared skill, so what they showed of it is never dropped to make room. */
  adopted?: true;
}

export function newSkill(fact: Fact, at: number, trackedAt = 0): Skill {
  const lists = { byEnvironment: [], confirmingAgents: [], exemptAgents: [], examples: [] };
  return { fact, status: 'candidate', since: at, trackedAt, overall: emptySummary(), ...lists };
}

function bitsOf(findings: Findings | undefined): number {
  if (!findings) return 0;
  const verdict = findings.contradicted !== undefined ? flags.contradicted : findings.confirmed ? flags.confirmed : 0;
  return flags.exercised | verdict | (findings.needed ? flags.needed : 0);
}

/** The record of one conversation: the flags that it has shown of each skill. */
type Shown = Record<string, number>;

interface TaskContext {
  records: Records;
  /** The task was given this skill. */
  given?: boolean;
  /** What the same task showed before it was corrected. */
  before?: Findings;
}

/** Evidence counts once for each conversation, however many tasks or corrections repeat it. */
function unseenPart(
  skill: Skill,
  { origin, findings }: Evidence,
  { records, given = false, before }: TaskContext,
): Observation | undefined {
  const shown = (records.get(origin.conversation) ?? {}) as Shown;
  const tracked = `${skill.fact.id}@${skill.trackedAt}`;
  const seen = (shown[tracked] ?? 0) | bitsOf(before);
  const added = bitsOf(findings) & ~seen;
  if (added === 0) return undefined;
  records.set(origin.conversation, { ...shown, [tracked]: seen | added } satisfies Shown);

  const unseen: Findings = {
    upheld: findings.upheld,
    detail: findings.detail,
    needed: (added & flags.needed) > 0,
    confirmed: (added & flags.confirmed) > 0,
    contradicted: (added & flags.contradicted) > 0 ? findings.contradicted : undefined,
  };
  return { origin, findings: unseen, first: (added & flags.exercised) > 0, given };
}

/** A full list drops undecided environments first, then contradicting, then confirming ones, each oldest first. */
function summaryIn(skill: Skill, environment: string, settings: SkillSettings): EvidenceSummary {
  const { byEnvironment } = skill;
  const at = byEnvironment.findIndex((entry) => entry.environment === environment);
  const [entry = { environment, summary: emptySummary() }] = at < 0 ? [] : byEnvironment.splice(at, 1);
  const priority = ({ summary }: EnvironmentEvidence): number =>
    summary.phase === 'confirmed' ? 2 : Number(isContradicted(summary));
  while (byEnvironment.length >= settings.maxEnvironments) {
    const priorities = byEnvironment.map(priority);
    byEnvironment.splice(priorities.indexOf(Math.min(...priorities)), 1);
  }
  byEnvironment.push(entry);
  return entry.summary;
}

/** A contradiction is put down to the agent if it never confirmed a fact that others confirm in this environment. */
function isAgentSpecific(skill: Skill, { agent, environment }: TaskOrigin): boolean {
  const here = skill.byEnvironment.find((entry) => entry.environment === environment)?.summary;
  return !skill.confirmingAgents.includes(agent) && here?.phase === 'confirmed';
}

const withAgent = (agents: string[], agent: string): string[] =>
  agents.includes(agent) ? agents : [...agents, agent].slice(-agentsKept);

export function observe(skill: Skill, evidence: Evidence, settings: SkillSettings, context: TaskContext): void {
  if (evidence.origin.late && !evidence.findings.confirmed) return;
  const observation = unseenPart(skill, evidence, context);
  if (!observation) return;
  const { task, at, actor, agent, environment } = evidence.origin;
  const { confirmed, contradicted, detail } = observation.findings;

  if (confirmed || contradicted !== undefined) {
    const verdict = confirmed ? 'confirmed' : 'contradicted';
    skill.examples.push({ task, at, actor, agent, environment, verdict, ...(detail !== undefined && { detail }) });
    if (skill.examples.length > examplesKept) skill.examples.shift();
  }
  // A harness's rules are the same on every machine.
  if (settings.perEnvironment && skill.fact.agent === undefined) {
    if (confirmed) {
      skill.confirmingAgents = withAgent(skill.confirmingAgents, agent);
      skill.exemptAgents = skill.exemptAgents.filter((each) => each !== agent);
    } else if (contradicted !== undefined && isAgentSpecific(skill, evidence.origin)) {
      skill.exemptAgents = withAgent(skill.exemptAgents, agent);
      return;
    }
    addObservation(summaryIn(skill, environment, settings), observation, settings);
  }
  addObservation(skill.overall, observation, settings);
}
