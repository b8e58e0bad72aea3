import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import type { Driver } from './driver';
import type { useStage } from './stage';
import type { World } from './world';

export interface Effort {
  /** One that is not the agent's default. */
  value: string;
  of(request: ModelRequest): unknown;
  /** The flags by which a user chooses `medium`. */
  medium: string[];
}

/** Starts a trial whose `on` arm every conversation of this world draws. */
export async function turnOn(stage: ReturnType<typeof useStage>, world: World, lever: string, value?: string) {
  await stage.startTrial(world, lever, value);
  await until('the trial is served', async () => (await stage.policy(world)).trials.length > 0);
  world.line.alterAnswer = (answer) => answer.replace(/"share":[\d.]+/, '"share":1');
}

/** For an agent whose conversations cannot be drawn ahead of their launch. */
export function appliesTrials(driver: Driver, stage: ReturnType<typeof useStage>, effort: Effort) {
  it('applies the effort and concise trials as they are drawn, but no effort where the user has set one', async () => {
    const world = await stage.world();
    const values = { effort: effort.value, concise: 'Say "little".' };
    for (const [lever, value] of Object.entries(values)) {
      await stage.startTrial(world, lever, value);
    }
    await until('the trials are served', async () => (await stage.policy(world)).trials.length === 2);

    const neverOn = new Set(Object.keys(values));
    while (neverOn.size > 0) {
      world.play();
      await world.run(driver.headless('Mend it.'));
      const [request] = world.requests();
      const { trials } = world.line.tasks().at(-1)!.task.assignment!;
      const seen = { effort: effort.of(request) === values.effort, concise: request.text.includes(values.concise) };
      expect(Object.fromEntries(trials.map(({ lever, arm }) => [lever, arm === 'on']))).toEqual(seen);
      for (const { lever, arm } of trials) if (arm === 'on') neverOn.delete(lever);
    }

    world.play();
    await world.run([...effort.medium, ...driver.headless('Mend it.')]);
    expect(effort.of(world.requests()[0])).toBe('medium');
    expect(world.line.tasks().at(-1)!.task.assignment!.trials).toMatchObject([{ lever: 'concise' }]);
  });
}
