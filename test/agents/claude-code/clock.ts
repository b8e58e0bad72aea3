import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@economizer/adapter/files';
import { until } from '../../harness/until';
import type { World } from '../suite/world';

/** A second mod, through which the first one's clock is ahead by what a file says. */
const source = (file: string) => `
async function ahead($) {
  return Number(await $.fs.read(${JSON.stringify(file)}));
}
export function register(on) {
  // A timer counts from the reading that its length was worked out from, since the test may skip time in between.
  let lastRead;
  on('clock.now', async ($) => ({ value: (lastRead = Date.now() + (await ahead($))) }));
  on('clock.after', async ($, event, next) => {
    if (event.ms < 60000) return next(event);
    const due = lastRead + event.ms;
    await $.fs.write(${JSON.stringify(`${file}.due`)}, String(due));
    for (;;) {
      const waited = await next({ ms: 50 });
      if (Date.now() + (await ahead($)) >= due) return waited;
    }
  });
}`;

/** Lets a test skip time in Claude Code's mods, so that a pause takes no minutes. */
export function mockClock({ home }: World) {
  const folder = join(home, '.claude/skills/clock');
  const file = join(home, 'ahead');
  let aheadMs = 0;
  const skip = (ms: number) => {
    writeFileSync(`${file}.new`, String((aheadMs += ms)));
    renameSync(`${file}.new`, file);
  };
  for (const name of ['.claude-plugin', 'hooks']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, '.claude-plugin/plugin.json'), '{"name":"clock"}');
  writeFileSync(join(folder, 'hooks/hooks.json'), '{"modules":["./clock.js"]}');
  writeFileSync(join(folder, 'hooks/clock.js'), source(file));
  skip(0);

  /** How long the newest timer has to run. */
  const leftMs = () => Number(readText(`${file}.due`) ?? 0) - Date.now() - aheadMs;
  const timerIsSet = () => until('a timer is set', () => leftMs() > 0);
  return {
    skip,
    timerIsSet,
    /** Waits for a timer to be set, skips to its end, and gives how long it had left. */
    async toNextTimer() {
      await timerIsSet();
      const ms = leftMs();
      // A timer that is about to replace this one ends a moment later.
      skip(ms + 10_000);
      return ms;
    },
  };
}
