import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { listTools, releaseTool, restoreTool, type ToolScope } from '@economizer/contracts/api/tools';
import { modeSchema } from '@economizer/contracts/names';
import { findScope, scopeKeyOf } from '@economizer/learning/scope';
import type { CatalogTool } from '@economizer/contracts/trace';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Organisation } from '@economizer/runtime/organisation';
import { sameAgent } from '@economizer/policy/rollback';
import { knownAgents } from '@economizer/tools/agents/known';
import { toolStats } from '@economizer/tools/learner';
import { tokensRemoved } from '@economizer/tools/pricing';
import { reportScopes } from '@economizer/tools/report';
import { covers, sameTool } from '@economizer/tools/protection';
import { Decisions } from '../admin/decisions';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from '../policy/explanations';
import { Policies } from '../policy/policies';

const auditNotice = 'The next conversation is a re-audit (`tools.auditEvery`), and gets every tool.';

@Controller()
export class ToolsController {
  constructor(
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Decisions) private readonly decisions: Decisions,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listTools)
  async list(@Called() { query: { repo, agent, mode } }: Call<typeof listTools>): Promise<Answer<typeof listTools>> {
    const state = await this.projections.state(toolStats, repo);
    const scopes = reportScopes(state, this.organisation.settingsFor(repo).tools)
      .filter((scope) => scope.agent === (agent ?? scope.agent) && scope.mode === (mode ?? scope.mode))
      .map((scope) => this.asServed(repo, scope, findScope(state.scopes, scope)?.tools ?? []));
    return { repo, scopes };
  }

  @Serves(restoreTool)
  async restore(
    @Called() { body: { repo, tool, agent } }: Call<typeof restoreTool>,
  ): Promise<Answer<typeof restoreTool>> {
    const { scopes } = await this.projections.state(toolStats, repo);
    // Before a repository's first task, the organisation's rates may mask tools that it has not seen.
    const pooled = (agent === undefined ? knownAgents : [agent]).flatMap((each) =>
      modeSchema.options.map((mode) => ({
        agent: each,
        names: this.policies.of({ repo, agent: each, mode }).maskedTools,
      })),
    );
    const known = scopes.map((scope) => ({ agent: scope.agent, names: scope.tools.map(({ name }) => name) }));
    const name = [...known, ...pooled]
      .filter((each) => each.agent === (agent ?? each.agent))
      .flatMap((each) => each.names.filter((other) => sameTool(each.agent, tool, other)))
      .at(0);
    if (name === undefined) {
      throw new Problem(404, `${repo} has no tool ${tool}. \`economizer tools --repo ${repo}\` lists them.`);
    }
    return { tool: name, head: await this.decisions.record(repo, { type: 'tool-restored', tool: name, agent }) };
  }

  @Serves(releaseTool)
  async release(
    @Called() { body: { repo, ...choice } }: Call<typeof releaseTool>,
  ): Promise<Answer<typeof releaseTool>> {
    const { restored } = await this.projections.state(toolStats, repo);
    const earlier = restored.find((each) => covers(choice, each));
    if (!earlier) {
      const forAll = restored.some((each) => covers(each, choice));
      throw new Problem(
        409,
        forAll
          ? `${choice.tool} is restored for every agent. Release it without naming one.`
          : `${choice.tool} is not restored in ${repo}.`,
      );
    }
    const { tool } = earlier;
    const head = await this.decisions.record(repo, { type: 'tool-released', ...choice, tool });
    return { tool, head, notice: this.policies.frozenNotice(repo, choice.agent) };
  }

  /** While a scope's policy is frozen, its agents get the frozen mask and not the learned one. */
  private asServed(repo: string, scope: Omit<ToolScope, 'lever'>, catalog: readonly CatalogTool[]): ToolScope {
    const audience = { repo, ...scopeKeyOf(scope) };
    const rollback = this.organisation.state.rollbacks.find(
      (each) => sameAgent(each, audience) && each.workload === scope.workload,
    );
    const { levers, notice, maskedTools } = this.policies.of(rollback ?? audience);
    if (levers.tools !== 'on')
      return { ...scope, lever: levers.tools, notice: this.explanations.leversIn(repo, scope.mode)('tools').reason };
    if (!rollback) {
      const isAudit = findScope(this.policies.knowledgeOf(repo).section(toolStats)?.scopes ?? [], scope)?.audit;
      return { ...scope, lever: 'on', notice: isAudit ? auditNotice : undefined };
    }
    const tools = scope.tools.map((row) => {
      const masked = maskedTools.includes(row.name);
      if (masked === row.masked) return row;
      return {
        ...row,
        masked,
        restored: false,
        restoredForAll: false,
        reason: `${masked ? 'masked' : 'kept'} by the frozen policy`,
      };
    });
    return { ...scope, lever: 'on', notice, tools, tokensRemoved: tokensRemoved(scope.agent, catalog, maskedTools) };
  }
}
