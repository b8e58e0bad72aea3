import { copyFileSync, cpSync, linkSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, writeWhole } from '@economizer/adapter/files';
import { timesIn } from '../agents/suite/behaviours';
import { approveHooks } from '../agents/codex/driver';
import type { Driver } from '../agents/suite/driver';
import { eventsOf, usageOf, type useStage } from '../agents/suite/stage';
import { until } from '../harness/until';

/** Installs hooks from a version manager's folder, with Node and the package in it, and then moves that folder. */
export async function expectHooksToSurvive(stage: ReturnType<typeof useStage>, driver: Driver, adapter: string) {
  const world = await stage.world({ driver });
  const [old, upgraded] = ['node 20', 'node 22'].map((name) => join(world.top, name));
  mkdirSync(join(old, 'bin'), { recursive: true });
  cpSync(adapter, join(old, 'lib'), { recursive: true });
  symlinkSync('../lib/dist/economizer.js', join(old, 'bin/economizer'));
  if (!attempt(() => (linkSync(process.execPath, join(old, 'bin/node')), true)))
    copyFileSync(process.execPath, join(old, 'bin/node'));

  const using = (folder: string) => ({ env: { PATH: `${folder}/bin:${world.env.PATH}` } });
  const install = await world.start('economizer', ['install', driver.agent], using(old));
  expect(install).toMatchObject({ code: 0 });
  if (driver.agent === 'codex') await approveHooks(world);
  renameSync(old, upgraded);

  const { skills } = await stage.teach(world);
  world.play([{ calls: [driver.shell('echo one')] }]);
  expect(await world.alone(driver.headless('Mend it.'), using(upgraded))).toMatchObject({ code: 0 });
  expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
  const task = await until('the trace arrives', () =>
    world.line.tasks().find((each) => each.end && eventsOf(each, 'request').length >= 2),
  );
  expect(usageOf(task)).toEqual(world.model.billed());

  // With the agents on the PATH, doctor would start each of them.
  const doctor = await world.start('economizer', ['doctor'], { env: { PATH: `${upgraded}/bin` } });
  expect(doctor.stdout).toMatch(/warning .* Its hooks run the `economizer` on the PATH\./);

  // Some version managers leave a command that only complains. The agent then runs as if it had no hooks.
  writeWhole(join(old, 'bin/economizer'), '#!/bin/sh\necho No version is set. >&2; exit 126', 0o755);
  world.play();
  expect(await world.alone(driver.headless('Mend it.'), using(old))).toMatchObject({ code: 0 });
  expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(0);
}
