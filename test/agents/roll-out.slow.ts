import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { codex } from './codex/driver';
import { copilot } from './copilot/driver';
import { gemini } from './gemini/driver';
import { opencode } from './opencode/driver';
import { timesIn } from './suite/behaviours';
import { describeManaged, rollOut } from './suite/managed';
import { useStage } from './suite/stage';
import { filesBelow, newWorld } from './suite/world';

describeManaged('a managed roll-out', () => {
  const stage = useStage(codex);

  // Claude Code's is tested with the policies that bear on it.
  it.each([
    ['codex', codex],
    ['github-copilot', copilot],
    ['gemini-cli', gemini],
    ['opencode', opencode],
  ])('in /etc/%s serves and traces a person who has installed nothing', async (folder, driver) => {
    const world = await newWorld(driver, stage.service);
    try {
      world.play();
      const { skills } = await stage.teach(world);
      await rollOut(world, folder);
      expect(await world.alone(driver.headless('Mend the parser.'))).toMatchObject({ code: 0 });
      expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
      await until('the trace arrives', () => world.line.tasks()[0]?.end);
      expect(world.line.tasks()).toHaveLength(1);
    } finally {
      await world.stop();
    }
  });
});

describe('install --managed', () => {
  it("keeps the organisation's own settings, names the server but no token, can be repeated, and is undone", async () => {
    const folder = join(scratchFolder(), 'roll out');
    mkdirSync(folder);
    for (const name of ['managed-settings.json', 'settings.json']) writeFileSync(join(folder, name), '{ "own": 1 }\n');
    const before = filesBelow(folder);
    const env = {
      HOME: scratchFolder(),
      ECONOMIZER_URL: 'https://economizer.example.com',
      ECONOMIZER_TOKEN: 'ec_secret',
    };
    const managed = async (...args: string[]) => {
      expect(await economizer([...args, '--managed', folder], { env })).toMatchObject({ code: 0 });
      return filesBelow(folder);
    };

    await managed('install', 'gemini');
    const written = await managed('install', 'claude-code');
    expect(await managed('install', 'gemini')).toEqual(written);
    expect(JSON.parse(written['settings.json'])).toMatchObject({ own: 1, hooks: {} });
    expect(JSON.parse(written['managed-settings.d/economizer.json']).env).toMatchObject({
      ECONOMIZER_URL: env.ECONOMIZER_URL,
    });
    expect(JSON.stringify(written)).not.toContain(env.ECONOMIZER_TOKEN);
    await managed('uninstall', 'claude-code');
    expect(await managed('uninstall', 'gemini')).toEqual(before);
  });

  it.each([
    [['pi'], 'pi has no managed settings'],
    [['codex', '--here'], 'Leave out --here'],
  ])('refuses %j, and writes nothing', async (args, cause) => {
    const folder = scratchFolder();
    const { code, stderr } = await economizer(['install', ...args, '--managed', folder]);
    expect([code, stderr, readdirSync(folder)]).toEqual([1, expect.stringContaining(cause), []]);
  });
});
