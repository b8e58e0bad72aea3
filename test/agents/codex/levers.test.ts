import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contextWindowOf, defaultEffortOf, defaultModel, smallerModels } from '@economizer/levers/codex-models';
import { timesIn } from '../suite/behaviours';
import { bothAre, noCapacity, threeSteps, tiersIn, wholeLog } from '../suite/flex';
import { assignmentIn, serve } from '../suite/levers';
import { useStage } from '../suite/stage';
import { codex } from './driver';
import { growingTo, isCompaction, waiting } from './scripts';

// levers.slow.ts has the other cases.
describe("Codex's levers", () => {
  const stage = useStage(codex);

  it("knows the models of Codex's own catalog", async () => {
    const world = await stage.world();
    const { models } = JSON.parse((await world.alone(['debug', 'models', '--bundled'])).stdout);
    const listed = models.filter(({ visibility }: any) => visibility === 'list');
    expect(listed.find(({ priority }: any) => priority === 1).slug).toBe(defaultModel);
    expect(listed.map(({ slug }: any) => [contextWindowOf({ model: slug }), defaultEffortOf(slug)])).toEqual(
      listed.map((model: any) => [model.context_window, model.default_reasoning_level]),
    );
    expect(listed.map(({ slug }: any) => slug)).toEqual(expect.arrayContaining(Object.values(smallerModels)));
  });

  it('finishes a task on the standard tier when flex is refused partway, as one task with one result', async () => {
    const world = await stage.world();
    await serve(stage, world, { flex: true });
    world.play(threeSteps(codex, noCapacity, 2));
    const { code, stdout } = await world.run([...codex.headless('Mend it.'), '--json']);

    expect([code, readFileSync(join(world.folder, 'log'), 'utf8')]).toEqual([0, wholeLog]);
    expect([tiersIn(world), world.line.tasks().length]).toEqual([bothAre(true, true, false, false), 1]);
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.flatMap(({ type, item }) => (item ? [] : type))).toEqual([
      'thread.started',
      'turn.started',
      'turn.completed',
    ]);
    const completed = events.flatMap(({ type, item }) => (type === 'item.completed' ? item.id : []));
    expect([completed.length, new Set(completed).size]).toEqual([4, 4]);
  });

  it('under lean, waits for a slow command, compacts at the served size and gives the skills back', async () => {
    const world = await stage.world();
    await codex.setUp!(world);
    await stage.set('preset', 'lean', world.repo);
    const { skills } = await stage.teach(world);
    await serve(stage, world, { compaction: '200k' });
    world.play(waiting('sleep 2'));
    await world.run(codex.headless('Mend it.'));
    // The command, a poll, the poll that fetches the result, and the answer.
    expect(world.requests()).toHaveLength(4);

    world.play(growingTo(190_000, 205_000, 240_000));
    const { code, stderr } = await world.run(codex.headless('Mend it.'));
    expect([code, world.requests().map(isCompaction)]).toEqual([0, [false, false, true, false]]);
    expect(timesIn(world.requests().at(-1)!.text, skills[0].text)).toBe(1);
    expect(stderr).not.toMatch(/hook: \w+ Failed/);
    expect(assignmentIn(world).applied.values).toMatchObject({
      compaction: { set: '200k', otherwise: '245k' },
      polling: { set: '120s' },
    });
  });
});
