// A laptop that reaches everything through a proxy, with the adapter package. NO_PROXY exempts nothing, not even loopback.
import { join } from 'node:path';
import { passTo, startProxy } from '../harness/proxy';
import { until } from '../harness/until';
import { buildAdapter } from '../package/adapter-package';
import { claude } from './claude-code/driver';
import { approveHooks, codex } from './codex/driver';
import { copilot } from './copilot/driver';
import { gemini } from './gemini/driver';
import { opencode } from './opencode/driver';
import { pi } from './pi/driver';
import { timesIn } from './suite/behaviours';
import { eventsOf, usageOf, useStage } from './suite/stage';

const stage = useStage(claude);
let command: string;
beforeAll(() => void (command = join(buildAdapter(), 'dist/economizer.js')));
let proxy: Awaited<ReturnType<typeof startProxy>>;
afterEach(() => proxy?.stop());

describe.each([claude, codex, copilot, gemini, opencode, pi])('$agent behind a proxy and a private CA', (driver) => {
  it.each(['run', 'install'])('gets its policy and is billed exactly, by %s', async (way) => {
    const world = await stage.world({ driver });
    const { skills } = await stage.teach(world);
    proxy = await startProxy({
      'economizer.test': passTo(world.line.url),
      [new URL(world.model.url).host]: passTo(world.model.url),
    });
    Object.assign(world.env, proxy.env, {
      HTTP_PROXY: proxy.env.HTTPS_PROXY,
      ECONOMIZER_URL: 'https://economizer.test',
    });
    if (way === 'install') {
      expect(await world.start(command, ['config', 'capture', 'example.com/*'])).toMatchObject({ code: 0 });
      expect(await world.start(command, ['install', driver.agent])).toMatchObject({ code: 0 });
      if (driver === codex) await approveHooks(world);
    }

    world.play([{ calls: [driver.shell('echo one')] }]);
    const args = driver.headless('Mend it.');
    const result = await (way === 'run'
      ? world.start(command, ['run', '--', driver.program, ...args])
      : world.alone(args));
    expect(result).toMatchObject({ code: 0 });
    expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
    const task = await until('the trace arrives', () =>
      world.line.tasks().find((each) => each.end && eventsOf(each, 'request').length >= 2),
    );
    expect(usageOf(task)).toEqual(world.model.billed());
  });
});
