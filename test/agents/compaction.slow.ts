// The agents whose plugin starts a compaction.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import type { ModelRequest } from '../harness/model/protocol';
import { until } from '../harness/until';
import { opencode } from './opencode/driver';
import { pi } from './pi/driver';
import { timesIn } from './suite/behaviours';
import { assignmentIn, drawControls, serve } from './suite/levers';
import { eventsOf, useStage } from './suite/stage';
import type { World } from './suite/world';

const isSummary = ({ tools }: ModelRequest) => tools.length === 0;
const sized = (input: number) => ({ input, cacheRead: 0, cacheWrite: 0, output: 10 });

describe.each(['run', 'alone'] as const)('compaction through %s', (how) => {
  const ended = (world: World, tasks: number) => until('the task arrives', () => world.line.tasks()[tasks - 1]?.end);

  describe('on OpenCode', () => {
    const stage = useStage(opencode);

    it("comes in mid-task and gives the skills back, but not for a control or against the user's setting", async () => {
      const world = await stage.world();
      if (how === 'alone') await world.economizer('install', 'opencode');
      const { skills } = await stage.teach(world);
      await serve(stage, world, { compaction: '100k' });
      let tasks = 0;
      const summaries = async () => {
        const sizes = [90, 110, 112, 105, 106, 107];
        world.play((request) => {
          if (isSummary(request)) return { text: 'A summary.' };
          const size = sizes.shift();
          const calls = [opencode.shell(`echo a${size}`), opencode.shell(`echo b${size}`)];
          return size ? { calls, usage: sized(1_000 * size) } : { text: 'Done.' };
        });
        expect(await world[how](opencode.headless('Mend it.'))).toMatchObject({ code: 0 });
        await ended(world, ++tasks);
        return world.requests().flatMap((request, at) => (isSummary(request) ? at : []));
      };

      // A context that stays above the size is not compacted again.
      expect([await summaries(), world.requests().length]).toEqual([[3], 8]);
      expect(timesIn(world.requests().at(-1)!.text, skills[0].text)).toBe(1);
      expect(world.requests()[3].text).toContain(summaryInstructions);
      expect(eventsOf(world.line.tasks()[0], 'compaction')).toHaveLength(1);
      const file = join(world.folder, 'opencode.jsonc');
      writeFileSync(file, '// Mine\n{ "compaction": { "reserved": 9000, } }');
      expect([await summaries(), assignmentIn(world).skipped]).toEqual([[], { compaction: 'chosen-by-user' }]);
      writeFileSync(file, '{}');
      drawControls(world);
      expect([await summaries(), assignmentIn(world).arm]).toEqual([[], 'control']);
    }, 180_000);
  });

  describe('on pi', () => {
    const stage = useStage(pi);

    it("comes before the next prompt and gives the skills back, but not for a control or against the user's setting", async () => {
      const world = await stage.world();
      if (how === 'alone') await world.economizer('install', 'pi');
      const { skills } = await stage.teach(world);
      await serve(stage, world, { compaction: '100k' });
      let tasks = 0;
      const compacts = async () => {
        // pi keeps the last 20,000 tokens as they are.
        const long = { text: 'Long. '.repeat(15_000), usage: sized(105_000) };
        world.play((request) => (isSummary(request) ? { text: 'A summary.' } : long));
        expect(await world[how]([...pi.headless('Mend it.'), 'And the lexer.'])).toMatchObject({ code: 0 });
        await ended(world, (tasks += 2));
        return world.requests().some(isSummary);
      };

      expect(await compacts()).toBe(true);
      expect(world.requests().find(isSummary)!.text).toContain(summaryInstructions);
      const { text, messages } = world.requests().at(-1)!;
      expect(['A summary.', 'Mend it.', 'And the lexer.'].map((each) => timesIn(text, each))).toEqual([1, 0, 1]);
      expect(messages.at(-1)!.text).toContain(skills[0].text);
      const file = join(world.home, '.pi/agent/settings.json');
      writeFileSync(file, '{ "compaction": { "enabled": false } }');
      expect([await compacts(), assignmentIn(world).skipped]).toEqual([false, { compaction: 'chosen-by-user' }]);
      writeFileSync(file, '{}');
      drawControls(world);
      expect([await compacts(), assignmentIn(world).arm]).toEqual([false, 'control']);
    }, 180_000);
  });
});
