import { AgentLevers } from '@economizer/adapter/policy/levers';
import { drawPin, emptyPin, type PinnedPlan } from '@economizer/adapter/policy/pin';
import type { CacheLifetime } from '@economizer/contracts/names';
import type { Policy } from '@economizer/contracts/policy';
import type { Assignment } from '@economizer/contracts/trace';
import { leversChoosing } from '@economizer/levers/registry';
import { agents, type Project } from './projects';
import { Run } from './run';

/** What a made-up agent sends besides its tools, and writes in a usual turn. */
export interface Sizes {
  systemTokens: number;
  outputTokens: number;
}

const outputAtLowerEffort = 0.8;

const metered = new Map([['ANTHROPIC_API_KEY', 'set']]);

/** Starts a synthetic conversation under a policy, as an adapter would apply it. Without one it is imported history. */
export function launch(
  project: Project,
  policy: Policy | undefined,
  random: () => number,
  { startedAt, systemTokens, outputTokens }: Sizes & { startedAt: number },
): { run: Run; plan: PinnedPlan; assignment?: Assignment } {
  const { agent, mode, model = agents[agent].model, tier } = project;
  const { catalog, compactsAt } = agents[agent];
  const levers = new AgentLevers(agent, {
    ...{ mode, model, settings: metered, isMetered: true },
    ...{ canAddFlags: true, canInstruct: true, canHoldRequests: true, hasPlugin: mode === 'interactive' },
  });
  const { plan, assignment } = policy ? drawPin(policy, { agent, levers, keeps: () => false }, random) : emptyPin();
  const { cache = '5m' } = plan.values;
  const isEffortLower = leversChoosing('effort', Object.keys(plan.values)).length > 0;

  const offered = catalog.filter(({ name }) => !plan.maskedTools.includes(name));
  const injectedTokens = Math.ceil(plan.skills.map(({ text }) => text).join('\n').length / 4);
  const toolTokens = offered.reduce((sum, { tokens = 0, deferred }) => sum + (deferred ? 0 : tokens), 0);
  const run = new Run(
    {
      ...{ model, tier, guard: plan.guard, startedAt, values: plan.values, compactsAt },
      lifetime: agent === 'codex' ? undefined : (cache.split('/')[0] as CacheLifetime),
      promptTokens: systemTokens + toolTokens + injectedTokens,
      outputTokens: outputTokens * (isEffortLower ? outputAtLowerEffort : 1),
    },
    random,
  );
  run.events.push({ type: 'catalog', tools: offered.map(({ useRate, ...tool }) => tool) });
  for (const { name, useRate = 0 } of offered)
    if (random() < useRate) run.turn({ tool: name, kind: 'other', status: 'ok', outputChars: 1_500 });

  if (assignment) {
    const skills = plan.skills.map(({ id }) => id);
    assignment.applied = { skills, injectedTokens, maskedTools: plan.maskedTools, values: levers.applied(plan.values) };
  }
  return { run, plan, assignment };
}
