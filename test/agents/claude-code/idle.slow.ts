import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { keepAlivePrompt } from '@economizer/levers/idle/messages';
import { totalUsage } from '../../harness/model/server';
import { until } from '../../harness/until';
import { timesIn } from '../suite/behaviours';
import { describeManaged } from '../suite/managed';
import { useStage } from '../suite/stage';
import { mockClock } from './clock';
import { claude, delegate } from './driver';
import { expectSamePrefix, growing, isSummary, kindsOf, ofSize, turns, waitsForGo, worldWith } from './levers';
import { signInToTeam } from './policies';

const minute = 60_000;
const large = () => [...growing(50, 60), { text: 'One.', usage: ofSize(150_000) }];

describeManaged('pauses in Claude Code', () => {
  const stage = useStage(claude);
  const seen = (world: Parameters<typeof kindsOf>[0], kinds: string) =>
    until(`the requests are ${kinds}`, () => kindsOf(world) === kinds);

  it.each(['run', 'managed'] as const)(
    'under %s, keeps warm, then compacts before expiry, and says so',
    async (way) => {
      const world = await worldWith(stage, way, { idle: 'warm=2,cap=60,compact=expiry,above=100k' }, 'interactive');
      const { skills } = await stage.teach(world, 'interactive');
      const clock = mockClock(world);
      world.play(turns(large()));
      await world.converse(async (terminal) => {
        await terminal.submit('Mend the parser.');
        await world.assignment();
        for (const kinds of ['tttk', 'tttkk', 'tttkkS']) {
          expect((await clock.toNextTimer()) / minute).toBeCloseTo(4.5, 0);
          await seen(world, kinds);
        }
        await terminal.shows('compacted this conversation at 150k tokens, before its cache expired');
        await terminal.submit('Now the lexer.');
        await world.assignment(2);
      });
      const requests = world.requests();
      expect(kindsOf(world)).toBe('tttkkSt');
      expectSamePrefix(requests[2], requests[3]);
      expect(timesIn(requests.find(isSummary)!.text, summaryInstructions)).toBe(1);
      expect(timesIn(requests.at(-1)!.text, skills[0].text)).toBe(1);
      expect(world.traced('compaction')).toMatchObject([{ trigger: 'idle' }]);
      const threads = world.traced('request').flatMap(({ subagent }) => subagent ?? []);
      expect(threads).toEqual(['keep-alive', 'keep-alive', 'compaction']);
      expect(totalUsage(world.traced('request').map(({ usage }) => usage))).toEqual(world.billed());
    },
  );

  it.each(['run', 'managed'] as const)('under %s, a cold return compacts once, and a warm one not', async (way) => {
    const world = await worldWith(stage, way, { idle: 'compact=return,above=100k' }, 'interactive');
    const clock = mockClock(world);
    world.play(turns([...large(), { text: 'Two.', usage: ofSize(150_000) }, ...growing(50, 140, 160)]));
    await world.converse(async (terminal) => {
      await terminal.submit('Mend the parser.');
      await world.assignment();
      clock.skip(4 * minute);
      await terminal.submit('Now the lexer.');
      await world.assignment(2);
      clock.skip(6 * minute);
      await terminal.submit('Now the printer.');
      await terminal.shows('at 150k tokens, since its cache had expired');
      await world.assignment(3);
    });
    expect([kindsOf(world), world.traced('compaction')]).toMatchObject(['ttttStttt', [{ trigger: 'idle' }]]);
  });

  it('a cold return in a new process compacts too', async () => {
    const world = await worldWith(stage, 'run', { idle: 'compact=return,above=100k' }, 'interactive');
    const clock = mockClock(world);
    world.play(turns(large()));
    await world.converse(async (terminal) => {
      await terminal.submit('Mend the parser.');
      await world.assignment();
    });
    clock.skip(60 * minute);
    await world.converse(
      async (terminal) => {
        await terminal.submit('Now the lexer.');
        await world.assignment(2);
      },
      ['--continue'],
    );
    expect([kindsOf(world), world.traced('compaction')]).toMatchObject(['tttSt', [{ trigger: 'idle' }]]);
  });

  it('keeps the main thread warm during a subagent, up to the cap', async () => {
    const world = await worldWith(stage, 'run', { idle: 'warm=3,cap=2' });
    const clock = mockClock(world);
    world.play(turns([...growing(50), { calls: [delegate] }, waitsForGo]));
    const running = world.ask();
    await seen(world, 'ttt');
    for (const kinds of ['tttk', 'tttkk']) {
      await clock.toNextTimer();
      await seen(world, kinds);
    }
    await clock.toNextTimer();
    writeFileSync(join(world.folder, 'go'), '');
    expect(await running).toMatchObject({ code: 0 });
    expect(kindsOf(world)).toBe('tttkktt');
    expectSamePrefix(world.requests()[1], world.requests()[3]);
  });

  it('stops at the first answer that did not read the cache, and bills it once beside a compaction', async () => {
    const world = await worldWith(stage, 'run', { idle: 'warm=3,cap=60', compaction: '200k' });
    const clock = mockClock(world);
    const miss = { text: '.', usage: { input: 10, cacheRead: 12_000, cacheWrite: 38_000, output: 1 } };
    world.play(turns([...growing(50), waitsForGo, ...growing(205)], () => miss));
    const running = world.ask();
    await seen(world, 'tt');
    await clock.toNextTimer();
    await seen(world, 'ttk');
    await clock.toNextTimer();
    writeFileSync(join(world.folder, 'go'), '');
    await running;
    expect(kindsOf(world)).toBe('ttktSt');
    expect(totalUsage(world.traced('request').map(({ usage }) => usage))).toEqual(world.billed());
  });

  it('sends nothing after the machine has slept past the expiry, or under a subscription', async () => {
    const world = await worldWith(stage, 'run', { idle: 'warm=3,cap=60' });
    const clock = mockClock(world);
    world.play(turns([...growing(50), waitsForGo]));
    const running = world.ask();
    await seen(world, 'tt');
    await clock.timerIsSet();
    clock.skip(6 * minute);
    writeFileSync(join(world.folder, 'go'), '');
    await running;
    expect(kindsOf(world)).toBe('ttt');

    signInToTeam(world);
    await world.ask();
    expect((await world.assignment(2)).skipped).toEqual({ idle: 'unsupported' });
  });

  it(
    'by the real clock, sends a keep-alive before five minutes have passed',
    async () => {
      const world = await worldWith(stage, 'managed', { idle: 'warm=1,cap=60' }, 'interactive');
      let warmed: () => void;
      const isWarmed = new Promise<void>((resolve) => (warmed = resolve));
      world.play(turns(large(), () => (warmed(), { text: '.', usage: ofSize(150_000) })));
      await world.converse(async (terminal) => {
        await terminal.submit('Mend the parser.');
        await isWarmed;
        await terminal.submit('Now the lexer.');
        await world.assignment(2);
      });
      const [, , last, keepAlive, next] = world.requests();
      expect([kindsOf(world), Math.round((keepAlive.at - last.at) / 10_000)]).toEqual(['tttkt', 27]);
      expectSamePrefix(last, next);
      expect(next.text).not.toContain(keepAlivePrompt);
    },
    6 * minute,
  );
});
