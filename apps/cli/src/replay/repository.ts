import type { Actor, Digest } from '@economizer/contracts/digest';
import { type Learner, type LearnerName, priorGroup } from '@economizer/contracts/learner';
import type { Audience, Policy } from '@economizer/contracts/policy';
import type { Settings } from '@economizer/contracts/settings';
import type { CatalogTool, TracePart } from '@economizer/contracts/trace';
import type { Cached } from '@economizer/ledger/cache/lifetime';
import { warmthAfter } from '@economizer/ledger/cache/warmth';
import { isMainRequest } from '@economizer/ledger/computed/rewrites';
import { pricingOf } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';
import { composePolicy } from '@economizer/policy/compose';
import { learners } from '@economizer/policy/learners';
import { InMemory } from '@economizer/policy/memory';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { listSkills } from '@economizer/skills/report';
import { adoptionOf, environmentGroup, factsTestedBy, type SharedSkill } from '@economizer/skills/sharing/pool';
import { toolKey } from '@economizer/tools/agents/known';
import { digestOf } from '@economizer/traces/digest/digest';
import { type Appraisal, appraise, type Start } from './appraise';
import type { Catalogs } from './catalog';
import { costsOf, type ReplayedSkill, type RepoResult, Tally } from './result';

/** By learner, then by agent and mode. */
export type Priors = ReadonlyMap<LearnerName, ReadonlyMap<string, unknown>>;

/** Whoever replays history vouches for it, as the admin does who imports it. */
const actor: Actor = { id: 'replay', trusted: true };

/** A conversation keeps the policy that it started with. */
interface Conversation extends Pick<Start, 'policy' | 'skills' | 'opening'> {
  /** The tools that its transcript names. */
  recorded: CatalogTool[];
  /** The tool learner sees it with all its tools, as it would a control. */
  audit: boolean;
  cached?: Start['warmth']['conversation'];
}

/** The conversations of one agent and mode. */
interface Group {
  audience: Audience;
  conversations: number;
  masks: Set<string>;
  shared?: Cached;
  adopted: Set<LearnerName>;
}

type Service = Omit<ReplayedSkill, 'id' | 'text' | 'status'>;

const unserved: Service = { servedFromTask: null, tasksServed: 0, turnsSpared: 0, tasksContradicting: 0 };

export class RepositoryReplay {
  private readonly memory: InMemory;
  private readonly tally = new Tally();
  private readonly sections = new Map<LearnerName, unknown>();
  private readonly conversations = new Map<string, Conversation>();
  private readonly groups = new Map<string, Group>();
  private readonly services = new Map<string, Service>();
  private readonly missedTools = new Set<string>();
  private tasks = 0;

  constructor(
    readonly repo: string,
    private readonly settings: Settings,
    private readonly catalogs: Catalogs,
    private readonly total: Tally,
  ) {
    this.memory = new InMemory(learners, settings);
  }

  sectionOf(learner: Learner): unknown {
    if (!this.sections.has(learner.name)) this.sections.set(learner.name, this.memory.section(learner));
    return this.sections.get(learner.name);
  }

  /** Appraises a task under what is known so far. The learners see it once the result is called. */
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

    const pricing = pricingOf(task, this.settings.ledger);
    const warmth = { conversation: conversation.cached, shared: group.shared };
    const newMask = group.masks.size < group.masks.add(conversation.policy.maskedTools.join('\n')).size;
    const appraisal = appraise(task, { ...conversation, catalog, newMask, warmth, pricing });
    const costs = costsOf(task, pricing);
    for (const tally of [this.tally, this.total]) tally.add(task, costs, appraisal);
    this.note(appraisal);

    ({ conversation: conversation.cached, shared: group.shared } = warmthAfter(warmth, task));
    const first = task.turns.find(isMainRequest);
    conversation.opening ??= first && promptSize(first);
    return () => {
      this.memory.add({ type: 'task-closed', digest: asObserved({ ...task, catalog }, conversation) }, task.startedAt);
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
      }).map(({ id, text, status }) => ({
        id,
        text,
        status,
        ...(this.services.get(id) ?? unserved),
      })),
      policies: [...this.groups.values()].map(({ audience }) => {
        const { maskedTools, turnBudget, cacheLifetime } = this.policyFor(audience, priors);
        return { agent: audience.agent, mode: audience.mode, maskedTools, turnBudget, cacheLifetime };
      }),
      missedTools: [...this.missedTools].sort(),
    };
  }

  private policyFor(audience: Audience, priors: Priors): Policy {
    return composePolicy(
      { section: (learner) => this.sectionOf(learner), prior: ({ name }, group) => priors.get(name)?.get(group) },
      { audience, settings: this.settings },
    );
  }

  /** The stream adopts each of the organisation's priors once, as soon as there is one. */
  private groupOf({ agent, mode }: Digest, priors: Priors): Group {
    const name = priorGroup({ agent, mode });
    const audience = { repo: this.repo, agent, mode };
    const group = this.groups.get(name) ?? { audience, conversations: 0, masks: new Set(['']), adopted: new Set() };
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
    const policy = this.policyFor({ ...group.audience, environment, workload }, priors);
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
    return { policy, skills, audit, recorded: [] };
  }

  private note({ skills, missedTools }: Appraisal): void {
    this.tasks += 1;
    for (const tool of missedTools) this.missedTools.add(tool);
    for (const { id, sparedTurns, contradicted } of skills) {
      const service = this.services.get(id) ?? { ...unserved, servedFromTask: this.tasks };
      this.services.set(id, service);
      service.tasksServed += 1;
      service.turnsSpared += sparedTurns;
      service.tasksContradicting += Number(contradicted);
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
