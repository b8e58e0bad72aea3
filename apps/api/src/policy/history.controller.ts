import { Controller, Inject } from '@nestjs/common';
import {
  type HistoryReason,
  policyHistory,
  type ServedVersion,
  type StoredVersion,
} from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import type { Audience } from '@economizer/contracts/policy';
import { matchesPattern } from '@economizer/contracts/repository';
import { changesOf } from '@economizer/policy/history/changes';
import { entryBefore } from '@economizer/policy/history/versions';
import { learners } from '@economizer/policy/learners';
import { sameAgent } from '@economizer/policy/rollback';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { environmentGroup } from '@economizer/skills/sharing/pool';
import { type Call, Called, Serves } from '../http/serves';
import { Priors } from './priors';
import { Sections } from './sections';
import { Versions } from './versions';

const reasonsPerPage = 100;
const causesShown = 5;

type Decided = HistoryReason & Partial<Pick<Audience, 'agent' | 'mode'>>;

@Controller()
export class HistoryController {
  constructor(
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(policyHistory)
  async history(@Called() { query }: Call<typeof policyHistory>): Promise<Answer<typeof policyHistory>> {
    const [history, learned] = await Promise.all([this.versions.of(query), this.learnedIn(query.repo)]);
    const decided = this.decidedFor(query.repo);
    const rollbacks = this.organisation.state.rollbacks
      .filter((each) => sameAgent(each, query))
      .map(({ environment, workload, policy }) => ({ environment, workload, version: policy.version }));
    return {
      versions: history
        .map((entry) => explained(entry, entryBefore(history, entry), query, learned, decided))
        .reverse(),
      frozen: rollbacks.at(-1)?.version ?? null,
      rollbacks,
      ...pageOf(learned, decided, query.before),
    };
  }

  /** Newest first. */
  private async learnedIn(repo: string): Promise<HistoryReason[]> {
    const given = await Promise.all(
      learners.map(async (each) =>
        (await this.projections.reasons(each, repo)).map((reason) => ({ ...reason, learner: each.name })),
      ),
    );
    return given.flat().sort((a, b) => b.seq - a.seq);
  }

  /** The organisation's decisions that bear on a repository, newest first. */
  private decidedFor(repo: string): Decided[] {
    const environments = this.sections.of(detectorEvaluator, repo)?.sharing?.environments ?? [];
    return this.organisation.state.decisions
      .filter(({ repos, shared }) => (shared ? environments.includes(shared.environment) : matchesPattern(repos, repo)))
      .map(({ repos, shared, reason, ...rest }) => {
        const pooled = shared && this.priors.of(detectorEvaluator, environmentGroup(shared.environment));
        const skill = pooled?.find(({ fact }) => fact.id === shared?.skill)?.fact.text ?? shared?.skill;
        return { ...rest, learner: 'organisation', reason: skill ? `${reason} ${skill}` : reason };
      })
      .reverse();
  }
}

/** Its causes are the decisions made since the entry before, and the learners' last words on what it changes. */
function explained(
  entry: StoredVersion,
  before: StoredVersion | undefined,
  { agent, mode }: Audience,
  learned: readonly HistoryReason[],
  decided: readonly Decided[],
): ServedVersion {
  if (!before) return { ...entry, changes: ['The earliest that is kept'], causes: [] };
  const changes = changesOf(before.policy, entry.policy);
  const isBetween = ({ at }: HistoryReason): boolean => at > before.at && at <= entry.at;
  // Skills are learned for the whole repository. Every other reason names the agent and mode that it is about.
  const candidates = learned
    .filter(isBetween)
    .filter(
      ({ learner, reason }) => learner === detectorEvaluator.name || (reason.includes(agent) && reason.includes(mode)),
    );
  const causes = [
    ...decided.filter((each) => isBetween(each) && (each.agent ?? agent) === agent && (each.mode ?? mode) === mode),
    ...changes.flatMap(({ subject }) => candidates.find(({ reason }) => subject && reason.includes(subject)) ?? []),
  ].map(({ reason }) => reason);
  const { notice } = entry.policy;
  // A fallback or a withdrawal is told only by the policy's own notice.
  if (causes.length === 0 && notice && notice !== before.policy.notice) causes.push(notice);
  return {
    ...entry,
    changes: changes.length > 0 ? changes.map(({ text }) => text) : ['The versions in between are no longer kept'],
    causes: [...new Set(causes)].slice(0, causesShown),
  };
}

/** A page ends between a repository's events, since the next is asked for by event number. Decisions join it by time. */
function pageOf(
  learned: readonly HistoryReason[],
  decided: readonly Decided[],
  before = Infinity,
): Pick<Answer<typeof policyHistory>, 'reasons' | 'next'> {
  const older = learned.filter(({ seq }) => seq < before);
  const last = older[reasonsPerPage - 1];
  const page = older.filter(({ seq }) => seq >= (last?.seq ?? 0));
  const end = page.length < older.length ? last : undefined;
  const until = learned.findLast(({ seq }) => seq >= before)?.at ?? Infinity;
  const joining = decided
    .filter(({ at }) => at >= (end?.at ?? 0) && at < until)
    .map(({ agent, mode, ...reason }) => reason);
  return { reasons: [...page, ...joining].sort((a, b) => b.at - a.at), next: end?.seq ?? null };
}
