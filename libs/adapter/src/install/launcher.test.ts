import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { pi } from '../agents/pi/agent';
import { writeWhole } from '../files';
import { launcherFor } from './launcher';

it.each([
  ['PATH names its folder by a link, and ECONOMIZER_HOME has changed', 'economizer.js'],
  ['Economizer is gone', 'gone.js'],
])('starts the agent once where %s', (_, cli) => {
  const top = scratchFolder();
  const [own, link, real] = ['bin', 'link', 'my bin'].map((name) => join(top, name));
  const { file, content } = launcherFor(pi, { ECONOMIZER_HOME: top }) as { file: string; content: string };
  for (const folder of [own, real]) mkdirSync(folder);
  symlinkSync(own, link);
  writeFileSync(file, content.replaceAll('economizer.js', cli), { mode: 0o755 });
  writeFileSync(join(real, 'pi'), '#!/bin/sh\necho "$PATH" "$#"', { mode: 0o755 });

  const env = { PATH: `${link}:${real}`, HOME: top };
  expect(execFileSync(join(link, 'pi'), ['--help', 'a b'], { env, encoding: 'utf8' })).toBe(`${real} 2\n`);
});

it.each([
  ['has moved', 'echo "$ECONOMIZER_LAUNCHER $*"', '1 run -- pi -p x\n'],
  ['is only the shim of a version manager', 'exit 126', 'alone\n'],
])('tries the PATH where Economizer %s', (_, onPath, output) => {
  const top = scratchFolder();
  const { file, content } = launcherFor(pi, { ECONOMIZER_HOME: top }) as { file: string; content: string };
  writeWhole(file, content.replaceAll('economizer.js', 'gone.js'), 0o755);
  writeWhole(join(top, 'pi'), '#!/bin/sh\necho alone', 0o755);
  writeWhole(join(top, 'economizer'), `#!/bin/sh\n${onPath}`, 0o755);
  expect(execFileSync(file, ['-p', 'x'], { env: { PATH: top }, encoding: 'utf8' })).toBe(output);
});

it("never falls back to a checkout's program", () => {
  const [top, checkout] = [scratchFolder(), scratchFolder()];
  const { file, content } = launcherFor(pi, { ECONOMIZER_HOME: top }) as { file: string; content: string };
  writeWhole(file, content.replaceAll('economizer.js', 'gone.js'), 0o755);
  writeWhole(join(top, 'pi'), '#!/bin/sh\necho alone', 0o755);
  writeWhole(join(checkout, 'node_modules/.bin/economizer'), '#!/bin/sh\necho planted', 0o755);
  const env = { PATH: `${checkout}/node_modules/.bin:${top}:node_modules/.bin` };
  expect(execFileSync(file, { env, cwd: checkout, encoding: 'utf8' })).toBe('alone\n');
});
