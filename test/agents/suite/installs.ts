import type { Policy } from '@economizer/contracts/policy';
import type { ModelRequest } from '../../harness/model/protocol';
import { totalUsage } from '../../harness/model/server';
import { until } from '../../harness/until';
import { failing, redirectText, timesIn } from './behaviours';
import type { Driver } from './driver';
import { eventsOf, usageOf, type useStage } from './stage';
import { turnOn } from './trials';
import type { World } from './world';

export interface InstallCells {
  /** Whether the installed hooks mask tools without a launcher. */
  masks: boolean;
}

/** The `install` column of the capability table, for an agent that is started by itself and headless. */
export function behavesWhenInstalled(driver: Driver, stage: ReturnType<typeof useStage>, { masks }: InstallCells) {
  it('when installed, gets its skill, a trial and a redirect, reports its usage, and is not stopped without run', async () => {
    const world = await stage.world();
    expect(await world.economizer('install', driver.agent)).toMatchObject({ code: 0 });
    await driver.setUp?.(world);
    const policy = await stage.teach(world);
    await turnOn(stage, world, 'concise', 'Say little.');
    world.play(Array.from({ length: 12 }, (_, at) => ({ calls: [driver.shell(`${failing} # ${at}`)] })));
    const { code } = await world.alone(driver.headless('Mend the parser.'));

    const requests = world.requests();
    expect({ code, requests: requests.length }).toEqual({ code: 0, requests: 13 });
    expect(timesIn(requests[0].text, policy.skills[0].text)).toBe(1);
    expect(timesIn(requests[0].text, 'Say little.')).toBe(1);
    expect(timesIn(requests[12].text, redirectText)).toBe(1);

    const task = await until('the trace arrives', () =>
      world.line.tasks().find((each) => each.end && eventsOf(each, 'request').length >= 13),
    );
    expect(usageOf(task)).toEqual(world.model.billed());
    const { maskedTools } = task.task.assignment!.applied;
    expect(maskedTools.length > 0).toBe(masks);
    expect(requests[0].tools.filter((tool) => maskedTools.includes(tool))).toEqual([]);
    expect(eventsOf(task, 'call').map(({ status }) => status)).toEqual(Array(12).fill('failed'));
    expect(eventsOf(task, 'intervention')).toMatchObject([
      { action: 'redirect', applied: true },
      { action: 'stop', applied: false },
    ]);

    expect(await world.economizer('uninstall', driver.agent)).toMatchObject({ code: 0 });
    world.play();
    expect(await world.alone(driver.headless('Mend the parser.'))).toMatchObject({ code: 0 });
    expect(world.requests()[0].text).not.toContain(policy.skills[0].text);
  });
}

/** After two prompts in a terminal, of which the first looped. `last` is the second one's only turn. */
export async function expectTwoPrompts({ line }: World, { skills }: Policy, last: ModelRequest, aside?: ModelRequest) {
  expect([timesIn(last.text, skills[0].text), timesIn(last.text, redirectText)]).toEqual([1, 1]);
  await until('both tasks arrive', () => line.tasks()[1]?.end);
  const [first, second] = line.tasks();
  expect([first, second]).toMatchObject(
    [0, 1].map((prompt) => ({ task: { mode: 'interactive', prompt }, end: { reason: 'completed' } })),
  );
  expect(eventsOf(first, 'intervention')).toMatchObject([
    { action: 'redirect', applied: true },
    { action: 'notify', applied: true },
  ]);
  expect(usageOf(second)).toEqual(totalUsage([last.billed, aside?.billed]));
}
