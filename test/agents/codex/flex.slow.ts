import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCommandLine } from '@economizer/adapter/agents/codex/command-line';
import { bothAre, isFlex, noCapacity, noFlex, threeSteps, tiersIn, wholeLog } from '../suite/flex';
import { assignmentIn, drawControls, serve } from '../suite/levers';
import { describeManaged, manage, rollOut } from '../suite/managed';
import { agreesWithImport } from '../suite/records';
import { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { codex } from './driver';

const stage = useStage(codex);

async function flexWorld(deadline: string | true = true) {
  const world = await stage.world();
  await serve(stage, world, { flex: deadline });
  return world;
}

async function finishes(world: World, ...script: [refusal?: object, after?: number]) {
  rmSync(join(world.folder, 'log'), { force: true });
  world.play(threeSteps(codex, ...script));
  expect(await world.run(codex.headless('Mend it.'))).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(readFileSync(join(world.folder, 'log'), 'utf8')).toBe(wholeLog);
  return tiersIn(world);
}

describe('flex on Codex', () => {
  it.each([
    ['for capacity at its first request', noCapacity, 0],
    ['with a plain 429 partway', { status: 429 }, 2],
    ['with a 400 at its first request', noFlex, 0],
    ['with a 400 partway', noFlex, 1],
    ['by silence past the deadline', { hang: true }, 2],
  ])(
    'finishes one task, with no call repeated, when refused %s',
    async (_, refusal, after) => {
      const world = await flexWorld('hang' in refusal ? '5s' : true);
      expect(await finishes(world, refusal, after)).toEqual(bothAre(...[0, 1, 2, 3].map((step) => step < after)));
      expect(world.line.tasks()).toMatchObject([{ task: { prompt: 0 }, end: { reason: 'completed' } }]);
      expect(new Set(world.requests().map(({ body }) => body.prompt_cache_key)).size).toBe(1);
      if (after === 1) await agreesWithImport(stage, world);
    },
    120_000,
  );

  it('remembers a model that lacks the tier, but not a lack of capacity', async () => {
    const world = await flexWorld();
    await finishes(world, noCapacity);
    await finishes(world, noFlex);
    expect(isFlex(world.requests()[0])).toBe(true);
    await finishes(world, noFlex);
    expect([world.requests().some(isFlex), assignmentIn(world).skipped]).toEqual([false, { flex: 'unsupported' }]);
    await world.run(['-m', 'gpt-6-sol', ...codex.headless('Mend it.')]);
    expect(world.requests().some(isFlex)).toBe(true);
  });

  it('does not take a slow command for a slow request, and leaves the thread on the standard tier', async () => {
    const world = await flexWorld('5s');
    world.play([{ calls: [codex.shell('sleep 7')] }]);
    await world.run(codex.headless('Mend it.'));
    await world.alone(codex.resume('Go on.'));
    expect(world.requests().map(isFlex)).toEqual([true, true, false]);
  });

  it("falls back when only a subagent's request is refused", async () => {
    const world = await flexWorld();
    const spawn = {
      name: 'collaboration.spawn_agent',
      input: { task_name: 'look', message: 'Look.', fork_turns: 'none' },
    };
    world.play((request) => {
      if (!isFlex(request)) return { text: 'Done.' };
      if (!request.text.includes('Ask a subagent.')) return noCapacity;
      return { calls: [request.index === 0 ? spawn : codex.shell('sleep 8')] };
    });
    expect(await world.run(codex.headless('Ask a subagent.'))).toMatchObject({ code: 0, stdout: 'Done.\n' });
  });

  it('passes on a failure that the standard tier has too, and blames no model for it', async () => {
    const world = await flexWorld();
    world.play(() => ({ status: 400 }));
    expect(await world.run(codex.headless('Mend it.'))).toMatchObject({ code: 1 });
    expect(await finishes(world)).toEqual(bothAre(true, true, true, true));
  });

  it("leaves alone the user's tier, a ChatGPT login, an ephemeral run and a control", async () => {
    const world = await flexWorld();
    const tierWith = async (...args: string[]) => {
      await world.run(args);
      return world.requests().at(-1)!.body.service_tier;
    };
    expect(await tierWith('-c', 'service_tier=priority', ...codex.headless('Mend it.'))).toBe('priority');
    expect(assignmentIn(world).skipped).toEqual({ flex: 'chosen-by-user' });
    expect(await tierWith(...codex.headless('Mend it.'), '--ephemeral')).toBeUndefined();
    drawControls(world);
    expect([await tierWith(...codex.headless('Mend it.')), assignmentIn(world).arm]).toEqual([undefined, 'control']);
    writeFileSync(join(world.home, '.codex/auth.json'), JSON.stringify({ auth_mode: 'chatgpt', tokens: {} }));
    const line = { args: codex.headless('Mend it.'), env: world.env, cwd: world.folder };
    expect(readCommandLine(line)!.context.isMetered).toBe(false);
  });
});

describeManaged('flex on a managed Codex', () => {
  it("acts beside lean, and yields to an administrator's tier", async () => {
    const world = await flexWorld();
    await stage.set('preset', 'lean', world.repo);
    await serve(stage, world, { compaction: '200k' });
    await rollOut(world, 'codex');
    expect(await finishes(world, noCapacity, 2)).toEqual(bothAre(true, true, false, false));
    expect(Object.keys(assignmentIn(world).applied.values!)).toEqual(
      expect.arrayContaining(['compaction', 'flex', 'polling']),
    );
    manage(world, { 'codex/managed_config.toml': 'service_tier = "default"\n' });
    expect(await finishes(world)).toEqual(bothAre(false, false, false, false));
  });
});
