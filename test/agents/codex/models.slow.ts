import { assignmentIn, serve } from '../suite/levers';
import { useStage } from '../suite/stage';
import type { World } from '../suite/world';
import { codex } from './driver';

const stage = useStage(codex);
const sent = (world: World) => world.requests().map(({ model, body }) => `${model} ${body.reasoning.effort}`);

it("runs on a smaller model at no higher effort, also when resumed; goes on with Codex's own if that is refused", async () => {
  const world = await stage.world();
  await serve(stage, world, { model: 'medium', effort: 'medium' });
  await world.run(codex.headless('Mend it.'));
  await world.run(codex.resume('Go on.'));
  expect([sent(world), assignmentIn(world).skipped]).toEqual([
    ['gpt-6-sol low', 'gpt-6-sol low'],
    { effort: 'no-effect' },
  ]);

  world.play([{ status: 400 }]);
  expect(await world.run(codex.headless('Mend it.'))).toMatchObject({ code: 0, stdout: 'Done.\n' });
  await world.run(codex.headless('Mend it.'));
  expect(sent(world)).toEqual(['gpt-6-sol low', 'gpt-6.3-astra low', 'gpt-6.3-astra low']);
}, 240_000);

it('moves all subagents one size down, but for one whose call names a model', async () => {
  const world = await stage.world();
  await serve(stage, world, { 'subagent-model': 'all' });
  const spawn = (task_name: string, model?: string) => ({
    name: 'collaboration.spawn_agent',
    input: { task_name, message: 'Look.', fork_turns: 'none', model },
  });
  const wait = { calls: [codex.shell('sleep 1')] };
  world.play(({ index, text }) => {
    if (index === 0) return { calls: [spawn('a'), spawn('b', 'gpt-6-luna')] };
    return text.includes('Mend it.') && new Set(sent(world)).size < 3 && index < 20 ? wait : { text: 'Done.' };
  });
  await world.run(codex.headless('Mend it.'));
  expect([...new Set(sent(world))].sort()).toEqual(['gpt-6-luna low', 'gpt-6-sol low', 'gpt-6.3-astra low']);
}, 240_000);
