import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../../harness/until';
import type { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { claude } from './driver';

const skills = ['zeta-deploy', 'zeta-lint', 'zeta-release', 'zeta-notes'];

export function put({ folder }: World, file: string, text: string) {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), text);
}

/** Which of the repository's own skills and agent types the first request describes. It must name them all. */
export function described(world: World): string[] {
  const [{ text }] = world.requests();
  const names = [...skills, 'zeta-auditor', 'zeta-guard'];
  expect(names.filter((name) => !text.includes(`\n- ${name}`))).toEqual([]);
  return names.filter((name) => text.includes(`About ${name}.`));
}

export const useSkill = (skill: string) => ({ calls: [{ name: 'Skill', input: { skill } }] });

/** A repository in which one real run has used `zeta-lint` and nothing else. `zeta-guard` insists on being used. */
export async function taughtWorld(stage: ReturnType<typeof useStage>): Promise<World> {
  await stage.set('preset', 'lean');
  await stage.set('listings.minConversations', 1);
  const world = await stage.world();
  const definition = (name: string, more = '') =>
    `---\nname: ${name}\ndescription: About ${name}. ${more}${'It helps with one part of the work here. '.repeat(5)}\n---\nSteps of ${name}.\n`;
  for (const name of skills) put(world, `.claude/skills/${name}/SKILL.md`, definition(name));
  put(world, '.claude/agents/zeta-auditor.md', definition('zeta-auditor'));
  put(world, '.claude/agents/zeta-guard.md', definition('zeta-guard', 'Use proactively. '));
  world.play([useSkill('zeta-lint')]);
  await world.run(claude.headless('Tidy up.'));
  expect(described(world)).toHaveLength(6);
  await until('the listing is learned', async () => (await stage.policy(world)).values.listings);
  return world;
}
