import { until } from '../../harness/until';
import { claude } from '../claude-code/driver';
import { timesIn } from '../suite/behaviours';
import { eventsOf, usageOf, useStage } from '../suite/stage';
import { totalUsage } from '../../harness/model/server';
import { runSdk, sdks } from './programs';

const stage = useStage(claude);

it.each(sdks)(
  '$name keeps one policy over two turns and a resume, and each is a task',
  async ({ driver, masked, resuming }) => {
    const world = await stage.world({ driver });
    const { skills } = await stage.teach(world);
    world.play([{ calls: [driver.shell('touch one')] }, { text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }]);
    const first = await runSdk(world, { prompts: ['Mend the parser.', 'Now the lexer.'] });
    expect(first).toMatchObject({ code: 0, stderr: '' });
    const resumed = await runSdk(world, {
      prompts: ['And the docs.'],
      verify: 'test -f one',
      ...resuming(first.messages),
    });
    expect(resumed).toMatchObject({ code: 0, stderr: '' });

    const requests = world.requests();
    expect(requests.map(({ text, tools }) => [timesIn(text, skills[0].text), tools.includes(masked)])).toEqual(
      Array(4).fill([1, false]),
    );
    for (const request of requests) expect(driver.prefixOf!(request)).toEqual(driver.prefixOf!(requests[0]));

    await until('the tasks arrive', () => world.line.tasks()[2]?.end);
    const tasks = world.line.tasks();
    const { conversation } = tasks[0].task;
    const applied = { maskedTools: expect.arrayContaining([masked]) };
    expect(tasks).toMatchObject(
      [0, 1, 2].map((prompt) => ({
        task: { conversation, prompt, mode: 'headless', assignment: { applied } },
        end: { reason: 'completed' },
      })),
    );
    expect(tasks.map(({ success }) => success)).toEqual([undefined, undefined, true]);
    expect(eventsOf(tasks[0], 'call')).toMatchObject([{ kind: 'shell', status: 'ok' }]);
    expect(totalUsage(tasks.map(usageOf))).toEqual(world.model.billed());
  },
);
