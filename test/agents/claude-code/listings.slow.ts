import { getSavings } from '@economizer/contracts/api/savings';
import { until } from '../../harness/until';
import { describeManaged } from '../suite/managed';
import { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { claude } from './driver';
import { described, put, taughtWorld } from './listings';
import { policies, rolledOutUnder, underPolicy } from './policies';

const task = claude.headless('Mend it, and mind zeta-notes.');
const kept = ['zeta-lint', 'zeta-notes', 'zeta-guard'];
const secondTrace = (world: World) =>
  until('the trace arrives', () => world.line.tasks()[1]?.end && world.line.tasks()[1]);

describe('the lever listings on Claude Code', () => {
  const stage = useStage(claude);

  async function expectUntouched(world: World, reason: string) {
    world.play();
    await world.run(task);
    expect(described(world)).toHaveLength(6);
    const { skipped, applied } = (await secondTrace(world)).task.assignment!;
    expect([skipped?.listings, applied.values?.listings]).toEqual([reason, undefined]);
  }

  it('acts under install, and a resumed conversation is sent the same text and credited too', async () => {
    const world = await taughtWorld(stage);
    await world.economizer('install', 'claude-code');
    const creditAfter = (count: number) =>
      until('the task is booked', async () => {
        const { tasks, computed } = await stage.service.api.call(getSavings, { query: { repos: world.repo } });
        return tasks === count && computed.byLever.listings;
      });
    world.play();
    await world.alone(task);
    expect(described(world)).toEqual(kept);
    const [{ messages }] = world.requests();
    const first = await creditAfter(2);

    world.play();
    await world.alone(claude.resume('Now zeta-deploy.'));
    expect(world.requests()[0].messages.slice(0, messages.length)).toEqual(messages);
    expect(await creditAfter(3)).toBeGreaterThan(first);
  });

  it('leaves the listings to a person who has set how skills are listed', async () => {
    const world = await taughtWorld(stage);
    put(world, '.claude/settings.json', JSON.stringify({ skillOverrides: { 'zeta-deploy': 'on' } }));
    await expectUntouched(world, 'chosen-by-user');
  });

  describeManaged('on a managed machine', () => {
    it('is reported as not applied where the plugin is personal', async () => {
      const world = await taughtWorld(stage);
      underPolicy(world, policies.guarded);
      await expectUntouched(world, 'unsupported');
    });

    it('acts where the plugin is rolled out', async () => {
      const world = await taughtWorld(stage);
      await rolledOutUnder(world, policies.noPersonalHooks);
      world.play();
      await world.alone(task);
      expect(described(world)).toEqual(kept);
    });
  });
});
