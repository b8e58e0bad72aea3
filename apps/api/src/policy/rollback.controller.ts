import { Controller, Inject } from '@nestjs/common';
import { type Place, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import { eventKeys } from '@economizer/contracts/events';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { Organisation } from '@economizer/runtime/organisation';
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

  @Serves(rollBackPolicy, { selfAudited: true })
  async rollBack(@Called() { body: { version, ...asked }, grant }: Call<typeof rollBackPolicy>): Promise<Policy> {
    const history = (await this.versions.of(asked)).flatMap(({ policy, alsoServed = [], ...first }) =>
      [first, ...alsoServed].map(({ environment, workload }) => ({ ...asked, environment, workload, policy })),
    );
    const named = history.filter(({ policy }) => policy.version.startsWith(version?.toLowerCase() ?? ''));
    const candidates = select(named, asked);
    const chosen = version ? candidates[0] : this.previous(candidates);
    if (!chosen) {
      const what = version ? `version ${version}` : 'earlier version';
      throw new Problem(404, `No ${what} was served to this agent, mode, workload and environment. ${seeHistory}`);
    }
    const served = candidates.filter(({ policy }) => policy.version === chosen.policy.version);
    if (version && served.length < candidates.length)
      throw new Problem(400, `Several versions start with ${version}. ${seeHistory}`);
    for (const each of served)
      await this.organisation.append({ type: 'policy-frozen', ...each }, grant.actor, eventKeys.frozen(asked.repo));
    return this.policies.of(chosen);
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

  /** Of versions listed newest first, the first that is older than what its environment gets now. */
  private previous(served: readonly Served[]): Served | undefined {
    return served.find((candidate, index) => {
      const { version } = this.policies.of(candidate);
      const isCurrent = ({ policy, environment }: Served): boolean =>
        policy.version === version && environment === candidate.environment;
      return served.findIndex(isCurrent) < index;
    });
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
