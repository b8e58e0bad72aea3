import { getSavings } from '@economizer/contracts/api/savings';
import { taskIdOf } from '@economizer/contracts/hash';
import type { TracePart } from '@economizer/contracts/trace';
import { defaultCatalog, knownTool, toolKey } from '@economizer/tools/agents/known';
import { tokensRemoved } from '@economizer/tools/pricing';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { eventsOf, tokensOf, usageOf, type useStage } from './stage';
import type { World } from './world';

/** After a live conversation: the agent's own transcript imports as the same tasks, and the service counts them once. */
export async function agreesWithImport(stage: ReturnType<typeof useStage>, world: World, usage = world.billed()) {
  const tasks = world.line.tasks();
  const live = { ...tasks[0], events: tasks.flatMap(({ events }) => events) };
  const counted = () => stage.service.api.call(getSavings, { query: { repos: world.repo } });
  const before = await until('the live task is counted', async () => {
    const savings = await counted();
    return savings.tokens.cacheRead >= usage.cacheRead && savings;
  });

  const printed = (await world.economizer('import', '--dry-run')).stdout.trim().split('\n');
  const parts: TracePart[] = printed.flatMap((line) => JSON.parse(line).parts);
  expect([...new Set(parts.map(({ task }) => taskIdOf(task)))]).toEqual(tasks.map(({ task }) => taskIdOf(task)));
  const imported = { ...live, events: parts.flatMap(({ events }) => events) };
  const callsOf = (task: TracePart) => eventsOf(task, 'call').map((call) => JSON.stringify(call));
  expect(usageOf(imported)).toEqual(usage);
  expect(callsOf(imported).sort()).toEqual(callsOf(live).sort());

  const earlier = world.line.exchanges.length;
  expect(await world.economizer('import', '--wait')).toMatchObject({ code: 0 });
  const sent = world.line.exchanges.slice(earlier).filter(({ path }) => path === '/v1/events');
  expect(sent.map(({ body }) => JSON.parse(body))).toEqual(printed.map((line) => JSON.parse(line)));
  expect(await counted()).toMatchObject({ tasks: before!.tasks, tokens: before!.tokens });
}

/** The built-in catalog names the tools that a default request has, and prices a mask within a tenth of its real effect. */
export function expectTrueCatalog(agent: string, plain: ModelRequest, masked: ModelRequest, mask: string[]) {
  const maskable = (names: string[]) =>
    names
      .filter((name) => !['core', 'fixed'].includes(knownTool(agent, name).role ?? ''))
      .map((name) => toolKey(agent, name))
      .sort();
  const catalog = defaultCatalog(agent);
  expect(maskable(catalog.map(({ name }) => name))).toEqual(maskable(plain.tools));
  const ratio = tokensRemoved(agent, catalog, mask)! / (tokensOf(plain) - tokensOf(masked));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
}
