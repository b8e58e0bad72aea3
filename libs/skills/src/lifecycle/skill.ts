import { putLast } from '@economizer/contracts/recency';
import type { SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import type { Findings } from '../detectors/detect';
import type { Evidence, Fact, Witness } from '../fact';
import { isContradicted, newStanding, type Observation, type Standing, weigh } from './standing';

const conversationsKept = 16;
const examplesKept = 10;
const agentsKept = 16;

/** What a conversation has shown so far, as bits. */
const shown = { exercised: 1, needed: 2, confirmed: 4, contradicted: 8 };

export interface Example extends Pick<Witness, 'task' | 'at' | 'actor' | 'agent' | 'environment'> {
  verdict: 'confirmed' | 'contradicted';
  detail?: string;
}

export interface Place {
  /** Empty for tasks that named none. */
  environment: string;
  standing: Standing;
}

/** A fact under test. */
export interface Skill {
  fact: Fact;
  /** As last announced, and since when. */
  status: SkillStatus;
  since: number;
  /** Over all environments. */
  overall: Standing;
  /** From the least to the most recently seen. */
  places: Place[];
  confirmingAgents: string[];
  /** Agents for which it is false where it is true for others. */
  exemptAgents: string[];
  conversations: [conversation: string, shown: number][];
  examples: Example[];
  /** Tasks here were given it as a shared skill, so what they showed of it is never dropped to make room. */
  adopted?: true;
}

export function newSkill(fact: Fact, at: number): Skill {
  const lists = { places: [], confirmingAgents: [], exemptAgents: [], conversations: [], examples: [] };
  return { fact, status: 'candidate', since: at, overall: newStanding(), ...lists };
}

function bitsOf(findings: Findings | undefined): number {
  if (!findings) return 0;
  const verdict = findings.contradicted !== undefined ? shown.contradicted : findings.confirmed ? shown.confirmed : 0;
  return shown.exercised | verdict | (findings.needed ? shown.needed : 0);
}

interface Occasion {
  /** The task was given this skill. */
  given?: boolean;
  /** What the same task showed before it was corrected. */
  before?: Findings;
}

/** Evidence counts once for each conversation, however many tasks or corrections repeat it. */
function unseenPart(
  skill: Skill,
  { witness, findings }: Evidence,
  { given = false, before }: Occasion,
): Observation | undefined {
  const at = skill.conversations.findIndex(([conversation]) => conversation === witness.conversation);
  const seen = (skill.conversations[at]?.[1] ?? 0) | bitsOf(before);
  putLast(skill.conversations, [witness.conversation, seen | bitsOf(findings)], at, conversationsKept);

  const news = bitsOf(findings) & ~seen;
  if (news === 0) return undefined;
  const unseen: Findings = {
    upheld: findings.upheld,
    detail: findings.detail,
    needed: (news & shown.needed) > 0,
    confirmed: (news & shown.confirmed) > 0,
    contradicted: (news & shown.contradicted) > 0 ? findings.contradicted : undefined,
  };
  return { witness, findings: unseen, first: (news & shown.exercised) > 0, given };
}

/** A full list forgets an environment that has shown nothing, then a contradicting one, then the longest unseen. */
function standingIn(skill: Skill, environment: string, settings: SkillSettings): Standing {
  const { places } = skill;
  const at = places.findIndex((place) => place.environment === environment);
  const [place = { environment, standing: newStanding() }] = at < 0 ? [] : places.splice(at, 1);
  const worth = ({ standing }: Place): number =>
    standing.phase === 'confirmed' ? 2 : Number(isContradicted(standing));
  while (places.length >= settings.maxEnvironments) {
    const least = Math.min(...places.map(worth));
    places.splice(
      places.findIndex((each) => worth(each) === least),
      1,
    );
  }
  places.push(place);
  return place.standing;
}

/** Whether a contradiction tells of the agent and not of the environment, where other agents confirm the fact. */
function isAgentsOwn(skill: Skill, { agent, environment }: Witness): boolean {
  const here = skill.places.find((place) => place.environment === environment)?.standing;
  return !skill.confirmingAgents.includes(agent) && here !== undefined && here.phase === 'confirmed';
}

const withAgent = (agents: string[], agent: string): string[] =>
  agents.includes(agent) ? agents : [...agents, agent].slice(-agentsKept);

export function observe(skill: Skill, evidence: Evidence, settings: SkillSettings, occasion: Occasion = {}): void {
  if (evidence.witness.late && !evidence.findings.confirmed) return;
  const observation = unseenPart(skill, evidence, occasion);
  if (!observation) return;
  const { task, at, actor, agent, environment } = evidence.witness;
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
    } else if (contradicted !== undefined && isAgentsOwn(skill, evidence.witness)) {
      skill.exemptAgents = withAgent(skill.exemptAgents, agent);
      return;
    }
    weigh(standingIn(skill, environment, settings), observation, settings);
  }
  weigh(skill.overall, observation, settings);
}
