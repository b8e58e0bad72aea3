import { Controller, Inject } from '@nestjs/common';
import { type Place, previewRollback, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { eventKeys } from '@economizer/contracts/events';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { Organisation } from '@economizer/runtime/organisation';
import { composePolicy } from '@economizer/policy/compose';
import { changesOf } from '@economizer/policy/history/changes';
import { historyOf, placesOf, previousEntry } from '@economizer/policy/history/versions';
import { sameAgent } from '@economizer/policy/rollback';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Policies } from './policies';
import { Versions } from './versions';

const seeHistory = 'See `economizer policy history`.';

/** A version, and one audience that was served it. */
interface Served extends Audience {
  policy: Policy;
}

@Controller()
export class RollbackController {
  constructor(
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(previewRollback)
  async preview(@Called() { query }: Call<typeof previewRollback>): Promise<Answer<typeof previewRollback>> {
    const targets = await this.targetsOf(query);
    const places = targets.map(({ policy, ...audience }) => {
      const context = { ...this.policies.contextOf(audience), rollback: { ...audience, policy, restored: [] } };
      const after = composePolicy(this.policies.knowledgeOf(audience.repo), context);
      const changes = changesOf(this.policies.of(audience), after).map(({ text }) => text);
      return { environment: audience.environment, workload: audience.workload, changes };
    });
    return { version: targets[0].policy.version, places };
  }

  @Serves(rollBackPolicy, { selfAudited: true })
  async rollBack(@Called() { body, grant }: Call<typeof rollBackPolicy>): Promise<Policy> {
    const targets = await this.targetsOf(body);
    for (const each of targets)
      await this.organisation.append({ type: 'policy-frozen', ...each }, grant.actor, eventKeys.frozen(body.repo));
    return this.policies.of(targets[0]);
  }

  @Serves(unfreezePolicy, { selfAudited: true })
  async unfreeze(@Called() { body, grant }: Call<typeof unfreezePolicy>): Promise<Policy> {
    const ofAgent = this.organisation.state.rollbacks.filter((each) => sameAgent(each, body));
    const ended = select(ofAgent, body);
    if (!ended[0]) throw new Problem(409, `This policy is not frozen by a rollback of its own. ${seeHistory}`);
    for (const { environment, workload } of ended)
      await this.organisation.append({ type: 'policy-thawed', ...body, environment, workload }, grant.actor);
    return this.policies.of(ended[0]);
  }

  /** The version that a request means, once for each audience that is to get it again. */
  private async targetsOf({ version, ...asked }: Audience & { version?: string }): Promise<[Served, ...Served[]]> {
    const history = await this.versions.of(asked);
    const named = history
      .filter(({ policy }) => policy.version.startsWith(version?.toLowerCase() ?? ''))
      .reverse()
      .flatMap((entry) =>
        placesOf(entry).map(({ environment, workload }) => ({ ...asked, environment, workload, policy: entry.policy })),
      );
    const candidates = select(named, asked);
    const isPrevious = (each: Served): boolean => {
      const frozen = this.policies.contextOf(each).rollback?.policy;
      return previousEntry(historyOf(history, each), this.policies.of(each), frozen)?.policy === each.policy;
    };
    const chosen = version ? candidates[0] : candidates.find(isPrevious);
    if (!chosen) {
      const what = version ? `version ${version}` : 'earlier version';
      throw new Problem(404, `No ${what} was served to this agent, mode, workload and environment. ${seeHistory}`);
    }
    const served = candidates.filter(({ policy }) => policy.version === chosen.policy.version);
    if (version && served.length < candidates.length)
      throw new Problem(400, `Several versions start with ${version}. ${seeHistory}`);
    const others = new Map(served.map((each) => [each.environment, each]));
    others.delete(chosen.environment);
    return [chosen, ...others.values()];
  }
}

/**
 * Those that a request means. Without an environment it means all. Without a workload it means the tasks that have
 * none, or else the only workload there is.
 */
function select<Item extends Place>(items: readonly Item[], asked: Place): Item[] {
  const here = items.filter(({ environment }) => environment === (asked.environment ?? environment));
  const exact = here.filter(({ workload }) => workload === asked.workload);
  if (exact.length > 0 || asked.workload !== undefined) return exact;
  const workloads = new Set(here.map(({ workload }) => workload));
  if (workloads.size > 1) throw new Problem(400, `Name a workload, with --workload: ${[...workloads].join(', ')}.`);
  return here;
}
