import { learnedSubject, stateCollection } from '@economizer/runtime/projections/storage';
import { toolStats } from '@economizer/tools/learner';
import { useFrames } from '../../../../test/harness/frame';
import { until } from '../../../../test/harness/until';
import { Sections } from './sections';

const repo = 'example.com/acme/shop';
const frame = useFrames();
const { name, version: ours } = toolStats;

const checkpointOf = (version: number) => ({
  pass: { version, rebuild: 0 },
  position: 1,
  published: {
    position: 1,
    pass: `${version}.0`,
    section: { scopes: [`by ${version}`], restored: [{ tool: 'Agent' }] },
  },
});

async function startedOn(version: number) {
  const { platform, background } = frame();
  const { documents, events, bus } = platform;
  await documents.put(stateCollection(name), { key: repo, revision: 1, value: checkpointOf(version) });
  const sections = new Sections(documents, events, bus, background);
  await sections.onModuleInit();
  const announce = (each: string, by: number) =>
    bus.publish(learnedSubject(name), { repo: each, revision: 2, checkpoint: checkpointOf(by) });
  return { sections, background, announce };
}

it("keeps serving its own version's section when a newer learner has published", async () => {
  const { sections, announce } = await startedOn(ours);
  announce(repo, ours + 1);
  announce('example.com/next', ours);
  await until('both are heard', () => sections.has('example.com/next'));
  expect(sections.of(toolStats, repo)?.scopes).toEqual([`by ${ours}`]);
});

it("serves only the vetoes of an older version's section, and is not ready until that is learned again", async () => {
  const { sections, background, announce } = await startedOn(ours - 1);
  expect([sections.of(toolStats, repo), background.pending]).toEqual([
    { scopes: [], restored: [{ tool: 'Agent' }] },
    ['Learning again by new rules'],
  ]);
  announce(repo, ours);
  await until('it is heard', () => !sections.isRelearning(repo));
  expect(background.pending).toEqual([]);
});
