import { type Grant, hasRole } from '@economizer/contracts/access';
import type { SkillDetail, SkillRow } from '@economizer/contracts/api/skills';
import { type SkillSettings, skillStatusSchema } from '@economizer/contracts/skills';
import type { EvaluatorState } from './evaluator';
import { tokensOf } from './fact';
import { nowhere, reaches } from './lifecycle/reach';
import { bestSummary, type Reviewed } from './lifecycle/review';
import { needRate, type EvidenceSummary } from './lifecycle/summary';
import type { Recipient } from './recipients';
import { reviewWithShared, type Sharing } from './sharing/report';

function tallyOf(summary: EvidenceSummary): Omit<SkillDetail['environments'][0], 'environment' | 'phase' | 'served'> {
  const { confirmations, contradictions, support } = summary;
  return { confirmations, contradictions, support, needRate: needRate(summary) };
}

export function rowOf(reviewed: Reviewed): SkillRow {
  const { skill, status, decision, holds, reach } = reviewed;
  const { id, text, source, agent } = skill.fact;
  return {
    id,
    text,
    status,
    since: skill.since,
    source,
    agent,
    onlyIn: status === 'active' && !reach.named ? reach.exceptions : undefined,
    approved: decision === 'approved' || decision === 'pinned',
    pinned: decision === 'pinned',
    shared: reviewed.shared ?? false,
    holds,
    tokens: tokensOf(text),
    ...tallyOf(bestSummary(reviewed)),
  };
}

/** By status, served ones first, and then by score. */
export function listSkills(state: EvaluatorState, settings: SkillSettings, sharing?: Sharing): SkillRow[] {
  const order = ({ status }: SkillRow): number => skillStatusSchema.options.indexOf(status);
  return reviewWithShared(state, settings, sharing)
    .map(rowOf)
    .sort((a, b) => order(a) - order(b));
}

export interface DetailRequest {
  grant: Grant;
  recipients: readonly Recipient[];
  offset: number;
  limit: number;
}

/** Only an admin sees other actors, and their tasks. */
export function detailOf(reviewed: Reviewed, request: DetailRequest): SkillDetail {
  const { grant, offset, limit } = request;
  const { fact, byEnvironment, examples, exemptAgents } = reviewed.skill;
  const reach = reviewed.status === 'active' ? reviewed.reach : nowhere;
  const maySee = ({ actor }: { actor: string }): boolean => hasRole(grant, 'admin') || actor === grant.actor;
  const recipients = request.recipients.filter(({ skill }) => skill === fact.id);
  return {
    ...rowOf(reviewed),
    detector: fact.detector,
    servedWithoutEnvironment: reach.unnamed,
    servedElsewhere: reach.named,
    exemptAgents,
    environments: byEnvironment.toReversed().map(({ environment, summary }) => ({
      environment: environment || null,
      phase: summary.phase,
      served: reaches(reach, environment || undefined),
      ...tallyOf(summary),
    })),
    evidence: examples.toReversed().map((example) => {
      const { at, verdict, agent, environment } = example;
      return { ...(maySee(example) && example), at, verdict, agent, environment: environment || null };
    }),
    received: {
      actors: recipients.length,
      tasks: recipients.reduce((sum, { tasks }) => sum + tasks, 0),
      recipients: recipients
        .filter(maySee)
        .sort((a, b) => b.lastAt - a.lastAt)
        .slice(offset, offset + limit)
        .map(({ skill, ...recipient }) => recipient),
    },
  };
}
