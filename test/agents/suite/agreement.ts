import { countTokens } from 'gpt-tokenizer';
import { listTasks } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import type { TracePart } from '@economizer/contracts/trace';
import { defaultCatalog } from '@economizer/tools/agents/known';
import type { Service } from '../../harness/service';
import { eventsOf, usageOf } from './stage';
import type { World } from './world';

const outline = (part: TracePart) => ({
  id: taskIdOf(part.task),
  usage: usageOf(part),
  calls: eventsOf(part, 'call').map(({ fingerprint, status, subagent }) => [fingerprint, status, subagent].join()).sort(),
});

/** A bare `import` finds the agent's own history, makes of it the tasks that were captured live, and adds none. */
export async function expectImportToAgree(world: World, { api }: Service) {
  const stored = async () => (await api.call(listTasks, { query: { repo: world.repo } })).tasks.map(({ id }) => id).sort();
  const [live, before] = [world.line.tasks(), await stored()];
  const { code, stderr } = await world.economizer('import');
  expect({ code, stderr }).toMatchObject({ code: 0 });
  expect(world.line.tasks().slice(live.length).map(outline)).toEqual(live.map(outline));
  expect(await stored()).toEqual(before);
}

/** The built-in catalog names the tools of a default request, each with its size to within a tenth. */
export function expectCatalogToAgree(agent: string, definitions: { name: string }[]) {
  const known = new Map(defaultCatalog(agent).map(({ name, tokens }) => [name, tokens!]));
  const measured = definitions.map((each) => ({ name: each.name, known: known.get(each.name)!, real: countTokens(JSON.stringify(each)) }));
  expect(measured.map(({ name }) => name).sort()).toEqual([...known.keys()].sort());
  expect(measured.filter(({ known, real }) => Math.abs(known / real - 1) > 0.1)).toEqual([]);
}
