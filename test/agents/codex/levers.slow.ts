import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../harness/until';
import { assignmentIn, drawControls, serve } from '../suite/levers';
import { describeManaged, manage, rollOut } from '../suite/managed';
import { eventsOf, useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import type { World } from '../suite/world';
import { codex, permissions } from './driver';
import { growingTo, isCompaction, polling, waiting } from './scripts';

const stage = useStage(codex);

async function worldWith(values: Record<string, string | true>, mode?: 'interactive') {
  const world = await stage.world();
  await codex.setUp!(world);
  await serve(stage, world, values, mode);
  return world;
}

/** The size of the context that was compacted, in thousands. */
async function compactedAt(world: World, ...flags: string[]) {
  world.play(growingTo(90_000, 160_000, 210_000, 250_000, 310_000, 460_000));
  await world.run([...flags, ...codex.headless('Mend it.')]);
  return world.requests()[world.requests().findIndex(isCompaction) - 1].billed!.input / 1_000;
}

describe('compaction on Codex', () => {
  it("leaves a control at Codex's own size, and a user at theirs", async () => {
    const world = await worldWith({ compaction: '150k' });
    expect(await compactedAt(world)).toBe(160);
    expect(await compactedAt(world, '-c', 'model_auto_compact_token_limit=200000')).toBe(210);
    expect(assignmentIn(world).skipped).toEqual({ compaction: 'chosen-by-user' });
    drawControls(world);
    expect([await compactedAt(world), assignmentIn(world).arm]).toEqual([250, 'control']);
  });

  it("sets no size above the model's own, and knows that of a model with a wide window", async () => {
    const world = await worldWith({ compaction: '300k' });
    expect([await compactedAt(world), assignmentIn(world).skipped]).toEqual([250, { compaction: 'no-effect' }]);
    expect(await compactedAt(world, '-m', 'gpt-6.2-sol')).toBe(310);
    expect(assignmentIn(world).applied.values).toEqual({ compaction: { set: '300k', otherwise: '450k' } });
  });
});

describeManaged('Codex on a managed machine', () => {
  it("keeps an administrator's size", async () => {
    const world = await worldWith({ compaction: '150k' });
    manage(world, { 'codex/config.toml': 'model_auto_compact_token_limit = 200000\n' });
    expect([await compactedAt(world), assignmentIn(world).skipped]).toEqual([210, { compaction: 'chosen-by-user' }]);
  });

  it('waits by rolled-out hooks, and reports no wait where personal hooks are forbidden', async () => {
    const [rolledOut, personal] = [await stage.world(), await worldWith({ polling: true })];
    await serve(stage, rolledOut, { polling: true });
    await rollOut(rolledOut, 'codex');
    rolledOut.play(waiting('sleep 3'));
    await rolledOut.alone(codex.headless('Mend it.'));
    expect(rolledOut.requests()).toHaveLength(4);

    manage(personal, { 'codex/requirements.toml': 'allow_managed_hooks_only = true\n' });
    await personal.run(codex.headless('Mend it.'));
    expect(assignmentIn(personal).skipped).toEqual({ polling: 'unsupported' });
  });
});

describe('polling on Codex', () => {
  const pollsIn = (world: World) => eventsOf(world.line.tasks().at(-1)!, 'call').filter(({ polled }) => polled).length;
  const direct = (name: string, input: any) => ({ name, input });

  it('more than halves the polls of a slow command, under run and install, in both ways of calling tools', async () => {
    const polls = async (how: 'run' | 'alone', flags: string[], isControl = false) => {
      const world = await worldWith({ polling: true });
      if (isControl) drawControls(world);
      world.play(polling('sleep 33', flags.length > 0 ? direct : undefined));
      expect(await world[how]([...flags, ...codex.headless('Mend it.')])).toMatchObject({ code: 0, stdout: 'Done.\n' });
      await until('the task arrives', () => world.line.tasks()[0]?.end);
      expect(pollsIn(world)).toBe(world.requests().length - 2);
      return pollsIn(world);
    };
    const all = [polls('run', [], true), polls('run', []), polls('alone', []), polls('run', ['-m', 'gpt-5.5'])];
    const [control, ...treated] = await Promise.all(all);
    expect(treated).toEqual([2, 2, 2]);
    expect(control).toBeGreaterThan(4);
  }, 120_000);

  it('holds a request no longer than the served bound', async () => {
    const world = await worldWith({ polling: '5s' });
    world.play(waiting('sleep 9'));
    await world.run(codex.headless('Mend it.'));
    const [, first, second] = world.requests();
    expect([world.requests().length, Math.floor((second.at - first.at) / 2_500)]).toEqual([5, 2]);
  });

  it('waits longer than a minute', async () => {
    const world = await worldWith({ polling: true });
    world.play(polling('sleep 75'));
    await world.run(codex.headless('Mend it.'));
    expect(world.requests()).toHaveLength(4);
  }, 150_000);

  it.each([
    ['writes', ''],
    ['interrupts and writes', '\x1b'],
  ])('lets a request go when the person %s', async (_, keys) => {
    const world = await worldWith({ polling: true }, 'interactive');
    const trust = `\n[projects.${JSON.stringify(world.folder)}]\ntrust_level = "trusted"\n`;
    appendFileSync(join(world.home, '.codex/config.toml'), trust);
    const model = waiting('sleep 100');
    world.play((request) => (request.text.includes('Stop that.') ? { text: 'Stopped.' } : model(request)));
    const terminal = inTerminal(world, ['codex', '--no-alt-screen', ...permissions, 'Mend it.']);
    try {
      await until('a request has been held for a while', () => performance.now() - world.requests()[1]?.at > 2_000);
      expect(world.requests()).toHaveLength(2);
      terminal.press(keys);
      if (keys) await terminal.shows('interrupted');
      const wroteAt = performance.now();
      terminal.press('\x1b[200~Stop that.\x1b[201~\r');
      await until('the model hears it', () => world.requests().at(-1)!.text.includes('Stop that.'));
      expect(world.requests().at(-1)!.at - wroteAt).toBeLessThan(5_000);
    } finally {
      await terminal.stop();
    }
  });
});
