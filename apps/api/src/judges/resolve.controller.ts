import { randomUUID } from 'node:crypto';
import { Controller, Inject, type OnModuleInit } from '@nestjs/common';
import { resolvePolicy } from '@economizer/contracts/api/tools';
import { hashOf } from '@economizer/contracts/hash';
import { priorGroup } from '@economizer/contracts/learner';
import type { Policy } from '@economizer/contracts/policy';
import { ModelGateway } from '@economizer/models/gateway';
import { Organisation } from '@economizer/runtime/organisation';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { versioned } from '@economizer/policy/compose';
import { toolStats } from '@economizer/tools/learner';
import { judgedIrrelevant, relevancePrompt } from '@economizer/tools/relevance/prompt';
import { toolsFor } from '@economizer/tools/serve';
import { type Call, Called, Serves } from '../http/serves';
import { Policies } from '../policy/policies';
import { Priors } from '../policy/priors';
import { NatsRequests } from './nats-requests';

/** The relevance judge. It asks the model directly and not through a job, so that a task's text is never written. */
@Controller()
export class ResolveController implements OnModuleInit {
  constructor(
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(ModelGateway) private readonly gateway: ModelGateway,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(NatsRequests) private readonly nats: NatsRequests,
  ) {}

  onModuleInit(): Promise<void> {
    return this.nats.serve('relevance', resolvePolicy, (body, grant) => this.resolve({ body, grant }));
  }

  @Serves(resolvePolicy)
  async resolve(@Called() { body, grant }: Pick<Call<typeof resolvePolicy>, 'body' | 'grant'>): Promise<Policy> {
    const { text, task, ...audience } = body;
    const policy = this.policies.of(audience);
    if (!policy.relevanceJudge || text.trim() === '') return policy;

    const { repo, agent, mode } = audience;
    const settings = this.organisation.settingsFor(repo, mode);
    const prior = this.priors.of(toolStats, priorGroup(audience));
    const { uncalled } = toolsFor(this.policies.knowledgeOf(repo).section(toolStats), { audience, settings, prior });
    const question = { repo, agent, task: text, tools: uncalled };
    const asked = await this.gateway.ask(relevancePrompt, question, settings.tools.relevanceDeadlineMs);
    const irrelevant = asked.answer ? judgedIrrelevant(question, asked.answer) : [];

    // An agent is waiting, so the charge follows the answer. A call for no known task is charged to the repository.
    const id = hashOf(randomUUID());
    const request = { id, purpose: relevancePrompt.purpose, task: task ?? id };
    const stored = asked.failure ? asked : { ...asked, answer: { irrelevant } };
    this.background.run("Recording the relevance judge's call", () =>
      this.gateway.record({ repo, request, actor: grant.actor }, stored),
    );

    if (irrelevant.length === 0) return policy;
    const { v, version, notice, ...content } = policy;
    return versioned({ ...content, maskedTools: [...new Set([...policy.maskedTools, ...irrelevant])].sort() }, notice);
  }
}
