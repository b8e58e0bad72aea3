import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../harness/until';
import { serve } from '../suite/levers';
import { useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import { filesBelow } from '../suite/world';
import { pi } from './driver';

const stage = useStage(pi);

it('compacts once on a cold return, before the prompt is sent, and says so', async () => {
  const world = await stage.world();
  await world.economizer('install', 'pi');
  await serve(stage, world, { idle: 'compact=return,above=100k' }, 'interactive');
  // pi keeps the last 20,000 tokens as they are.
  const long = { text: 'Long. '.repeat(15_000), usage: { input: 105_000, cacheRead: 0, cacheWrite: 0, output: 10 } };
  const converse = async (args: string[], tasks: number, shown = 'Long.') => {
    world.play(({ tools }) => (tools.length === 0 ? { text: 'A summary.' } : long));
    const terminal = inTerminal(world, ['pi', ...args]);
    await until('the tasks arrive', () => world.line.tasks()[tasks - 1]?.end)
      .then(() => terminal.shows(shown))
      .finally(terminal.stop);
    return world.requests().map(({ tools }) => (tools.length === 0 ? 'summary' : 'turn'));
  };
  expect(await converse(['Mend it.', 'And the lexer.'], 2)).toEqual(['turn', 'turn']);

  const sessions = join(world.home, '.pi/agent/sessions');
  const file = join(sessions, Object.keys(filesBelow(sessions))[0]);
  const earlier = (time: string) => String(Number(time) - 6 * 60_000);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<="timestamp":)\d+/g, earlier));
  const kinds = await converse(['--continue', 'I am back.', 'And more.'], 4, 'economizer off idle');
  expect(kinds.join().replace('summary,summary', 'summary')).toBe('summary,turn,turn');
  expect(world.line.tasks().flatMap(({ events }) => events)).toContainEqual(
    expect.objectContaining({ trigger: 'idle' }),
  );
});
