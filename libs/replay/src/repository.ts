import { cacheFields } from '@economizer/contracts/cache-fields';
import type { Actor, Digest } from '@economizer/contracts/digest';
import { type Learner, type LearnerName, priorGroup } from '@economizer/contracts/learner';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { Settings } from '@economizer/contracts/settings';
import type { CatalogTool, TracePart } from '@economizer/contracts/trace';
import type { Context } from '@economizer/ledger/books/breakdown';
import type { PlanLine } from '@economizer/ledger/plan/plan';
import { currentPrices, type PriceFinder } from '@economizer/pricing/finder';
import { pricingOf } from '@economizer/pricing/prices';
import {
  conversationAfter,
  type ConversationHistory,
  type MaskUse,
  maskUseAfter,
  prefixAfter,
  type SharedPrefix,
} from '@economizer/simulation/history';
import { type SeenCompactions, withCompactionsOf } from '@economizer/simulation/compaction';
import { composePolicy } from '@economizer/policy/compose';
import { learners } from '@economizer/policy/learners';
import { InMemory } from '@economizer/policy/memory';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { listSkills } from '@economizer/skills/report';
import { adoptionOf, environmentGroup, factsTestedBy, type SharedSkill } from '@economizer/skills/sharing/pool';
import { toolKey } from '@economizer/tools/agents/known';
import { digestOf } from '@economizer/traces/digest/digest';
import { type TaskEffect, effectOf, type Start } from './task';
import { planLineOf } from './plan-line';
import { costsOf, type ReplayedSkill, type RepoResult, Tally } from './result';

/** By agent: the tools of tasks that record none. */
export type Catalogs = ReadonlyMap<string, CatalogTool[]>;

/** By learner, then by agent and mode. */
export type Priors = ReadonlyMap<LearnerName, ReadonlyMap<string, unknown>>;

/** Whoever replays history vouches for it, as the admin does who imports it. */
const actor: Actor = { id: 'replay', trusted: true };

/** A conversation keeps the policy that it started with. */
interface Conversation extends Pick<Start, 'policy' | 'leanValues' | 'skills'> {
  /** The tools that its transcript names. */
  recorded: CatalogTool[];
  /** The tool learner sees it with all its tools, as it would a control. */
  audit: boolean;
  history: ConversationHistory;
  context?: Context;
}

/** The conversations of one agent and mode. */
interface Group {
  audience: Audience;
  conversations: number;
  maskUse: MaskUse;
  prefix?: SharedPrefix;
  compactions?: SeenCompactions;
  adopted: Set<LearnerName>;
}

type SkillUse = Omit<ReplayedSkill, 'id' | 'text' | 'status'>;

const neverServed: SkillUse = { servedFromTask: null, tasksServed: 0, turnsSpared: 0, tasksContradicting: 0 };

export class RepositoryReplay {
  readonly lines: PlanLine[] = [];
  private readonly memory: InMemory;
  private readonly tally = new Tally();
  private readonly sections = new Map<LearnerName, unknown>();
  private readonly conversations = new Map<string, Conversation>();
  private readonly groups = new Map<string, Group>();
  private readonly skillUses = new Map<string, SkillUse>();
  private readonly missedTools = new Set<string>();
  private readonly priceOf: PriceFinder;
  private tasks = 0;

  constructor(
    readonly repo: string,
    private readonly settings: Settings,
    private readonly catalogs: Catalogs,
    private readonly total: Tally,
  ) {
    this.memory = new InMemory(learners, settings);
    this.priceOf = currentPrices(settings.ledger.prices);
  }

  sectionOf(learner: Learner): unknown {
    if (!this.sections.has(learner.name)) this.sections.set(learner.name, this.memory.section(learner));
    return this.sections.get(learner.name);
  }

  /** Simulates a task under what is known so far. Returns a function that shows the task to the learners. */
  play(part: TracePart, priors: Priors): () => void {
    const task = digestOf(part, actor);
    const group = this.groupOf(task, priors);
    const key = `${task.agent} ${task.conversation}`;
    const conversation = this.conversations.get(key) ?? this.open(task, group, priors);
    this.conversations.set(key, conversation);
    // A later prompt may record only the tools that are new.
    if (task.catalog)
      conversation.recorded = [
        ...new Map([...conversation.recorded, ...task.catalog].map((tool) => [tool.name, tool])).values(),
      ];
    const catalog = conversation.recorded.length > 0 ? conversation.recorded : this.catalogs.get(task.agent);

    const pricing = pricingOf(task, this.priceOf);
    const history = { ...conversation.history, prefix: group.prefix, compactions: group.compactions };
    const effect = effectOf(task, { ...conversation, catalog, history, maskUse: group.maskUse, pricing });
    const costs = costsOf(task, pricing);
    for (const tally of [this.tally, this.total]) tally.add(task, costs, effect);
    this.note(effect);
    const { line, context } = planLineOf(this.repo, task, effect, { history, context: conversation.context, pricing });
    this.lines.push(line);
    conversation.context = context;

    conversation.history = conversationAfter(conversation.history, task, effect.carried);
    group.compactions = withCompactionsOf(task, conversation.history.openingTokens, group.compactions);
    group.prefix = prefixAfter(group.prefix, task, 0);
    group.maskUse = maskUseAfter(group.maskUse, task, effect.maskedTokens);
    return () => {
      this.memory.addPriced(
        { type: 'task-closed', digest: asObserved({ ...task, catalog }, conversation) },
        task.startedAt,
      );
      this.sections.clear();
    };
  }

  result(priors: Priors): RepoResult {
    return {
      repo: this.repo,
      ...this.tally.totals(),
      skills: listSkills(this.memory.state(detectorEvaluator), this.settings.skills, {
        skillsIn: (environment) => sharedIn(priors, environment),
        decisions: [],
      }).map(({ id, text, status }) => ({ id, text, status, ...(this.skillUses.get(id) ?? neverServed) })),
      policies: [...this.groups.values()].map(({ audience }) => {
        const { maskedTools, turnBudget, values } = this.policyFor(audience, priors);
        return {
          agent: audience.agent,
          mode: audience.mode,
          maskedTools,
          turnBudget,
          values,
          ...cacheFields.policy(values),
        };
      }),
      missedTools: [...this.missedTools].sort(),
    };
  }

  private policyFor(audience: Audience, priors: Priors, preset = this.settings.preset): Policy {
    return composePolicy(
      { section: (learner) => this.sectionOf(learner), prior: ({ name }, group) => priors.get(name)?.get(group) },
      { audience, settings: { ...this.settings, preset } },
    );
  }

  /** The stream adopts each of the organisation's priors once, as soon as there is one. */
  private groupOf({ agent, mode }: Digest, priors: Priors): Group {
    const name = priorGroup({ agent, mode });
    const audience = { repo: this.repo, agent, mode };
    const group = this.groups.get(name) ?? { audience, conversations: 0, maskUse: {}, adopted: new Set() };
    this.groups.set(name, group);
    for (const [learner, byGroup] of priors) {
      if (group.adopted.has(learner) || !byGroup.has(name)) continue;
      group.adopted.add(learner);
      this.memory.add({ type: 'prior-adopted', learner, group: name, prior: byGroup.get(name) });
      this.sections.clear();
    }
    return group;
  }

  private open({ environment, workload }: Digest, group: Group, priors: Priors): Conversation {
    const audience = { ...group.audience, environment, workload };
    const policy = this.policyFor(audience, priors);
    const { values: leanValues } = this.settings.preset === 'lean' ? policy : this.policyFor(audience, priors, 'lean');
    const given = policy.skills.map(({ id }) => id);
    for (const fact of factsTestedBy(sharedIn(priors, environment), given)) {
      this.memory.add(adoptionOf(fact));
      this.sections.delete(detectorEvaluator.name);
    }
    const skills = this.memory
      .state(detectorEvaluator)
      .skills.map(({ fact }) => fact)
      .filter(({ id }) => given.includes(id));
    group.conversations += 1;
    const audit = policy.controlShare > 0 && group.conversations % Math.round(1 / policy.controlShare) === 0;
    return { policy, leanValues, skills, audit, recorded: [], history: {} };
  }

  private note({ skills, missedTools }: TaskEffect): void {
    this.tasks += 1;
    for (const tool of missedTools) this.missedTools.add(tool);
    for (const { id, sparedTurns, contradicted } of skills) {
      const use = this.skillUses.get(id) ?? { ...neverServed, servedFromTask: this.tasks };
      this.skillUses.set(id, use);
      use.tasksServed += 1;
      use.turnsSpared += sparedTurns;
      use.tasksContradicting += Number(contradicted);
    }
  }
}

function sharedIn(priors: Priors, environment?: string): SharedSkill[] {
  return (priors.get(detectorEvaluator.name)?.get(environmentGroup(environment)) ?? []) as SharedSkill[];
}

/** Live, a run cannot call a masked tool, so only a re-audit may teach that the tool is needed. */
function asObserved(task: Digest, { policy, audit }: Conversation): Digest {
  const hidden = new Set(audit ? [] : policy.maskedTools.map((name) => toolKey(task.agent, name)));
  const isShown = (name: string): boolean => !hidden.has(toolKey(task.agent, name));
  return {
    ...task,
    catalog: task.catalog?.filter(({ name }) => isShown(name)),
    calls: task.calls.filter(({ tool }) => isShown(tool)),
  };
}
