import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { cliPath } from '../../harness/cli';
import { until } from '../../harness/until';
import { assignmentIn, drawControls, serve } from '../suite/levers';
import { describeManaged, manage, rollOut } from '../suite/managed';
import { useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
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

/** The settings on which a task and its two subagents run. The call names the second one's model. */
async function withSubagents(world: World) {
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
  return [...new Set(sent(world))].sort();
}

it('moves all subagents one size down, but for one whose call names a model', async () => {
  const world = await stage.world();
  await serve(stage, world, { 'subagent-model': 'all' });
  expect(await withSubagents(world)).toEqual(['gpt-6-luna low', 'gpt-6-sol low', 'gpt-6.3-astra low']);
}, 240_000);

describe('in a terminal', () => {
  async function converse(world: World, work: (terminal: ReturnType<typeof inTerminal>) => Promise<unknown>) {
    appendFileSync(
      join(world.home, '.codex/config.toml'),
      `\n[projects.${JSON.stringify(world.folder)}]\ntrust_level = "trusted"\n`,
    );
    await serve(stage, world, { model: 'medium' }, 'interactive');
    const terminal = inTerminal(world, [
      process.execPath,
      cliPath,
      'run',
      '--',
      'codex',
      '--no-alt-screen',
      'Mend it.',
    ]);
    await work(terminal).finally(terminal.stop);
  }
  const ended = (world: World, task: number) => until('the task ends', () => world.line.tasks()[task]?.end);

  it('the person sees the model, and their own choice wins and is recorded', async () => {
    const world = await stage.world();
    await converse(world, async (terminal) => {
      await ended(world, 0);
      await terminal.shows('GPT-6-Sol');
      await terminal.submit('/model');
      await terminal.shows('Select Model');
      terminal.press('1');
      await terminal.shows('Select Reasoning Level');
      terminal.press('\r');
      await terminal.shows('Model changed');
      terminal.press('\x1b[200~Now the lexer.\x1b[201~\r');
      await ended(world, 1);
    });
    expect([sent(world), assignmentIn(world).overridden]).toEqual([['gpt-6-sol low', 'gpt-6.3-astra low'], ['model']]);
    expect(world.requests().map(({ body }) => body.service_tier)).toEqual([undefined, undefined]);
  }, 240_000);

  it("the conversation goes on with Codex's own if ours is refused at once", async () => {
    const world = await stage.world();
    world.play([{ status: 400 }]);
    await converse(world, () => ended(world, 0));
    expect([sent(world), assignmentIn(world).overridden]).toEqual([['gpt-6-sol low', 'gpt-6.3-astra low'], undefined]);
    expect(world.requests()[1].text).toContain('Mend it.');
    await until('the refusal is remembered', () => existsSync(join(world.env.ECONOMIZER_HOME, 'refused')));
    await world.run(codex.headless('Mend it.'));
    expect(assignmentIn(world).skipped).toEqual({ model: 'unsupported' });
  }, 240_000);
});

describeManaged('on a managed machine, beside lean', () => {
  async function managed(values: Record<string, string | true>) {
    const world = await stage.world();
    await stage.set('preset', 'lean', world.repo);
    await stage.set('levers.tools', 'off', world.repo);
    await serve(stage, world, values);
    await rollOut(world, 'codex');
    return world;
  }
  async function sentBy(world: World, flags: string[] = [], options?: string[]) {
    world.play();
    expect(await world.run([...codex.headless('Mend it.'), ...flags], { options })).toMatchObject({
      code: 0,
      stdout: 'Done.\n',
    });
    return sent(world);
  }

  it("model acts, but not against an administrator's model, nor on a control", async () => {
    const world = await managed({ model: 'small' });
    expect(await sentBy(world)).toEqual(['gpt-6-luna low']);
    expect(assignmentIn(world).applied.values).toMatchObject({ model: { set: 'small' }, polling: {} });
    manage(world, { 'codex/managed_config.toml': 'model = "gpt-6.2-astra"\n' });
    expect([await sentBy(world), assignmentIn(world).skipped!.model]).toEqual([
      ['gpt-6.2-astra low'],
      'chosen-by-user',
    ]);
    manage(world, { 'codex/managed_config.toml': '' });
    drawControls(world);
    expect(await sentBy(world)).toEqual(['gpt-6.3-astra low']);
  }, 240_000);

  it("effort acts, but not against an administrator's effort", async () => {
    const world = await managed({ effort: 'low' });
    expect(await sentBy(world, ['-m', 'gpt-6-sol'])).toEqual(['gpt-6-sol low']);
    manage(world, { 'codex/managed_config.toml': 'model_reasoning_effort = "high"\n' });
    expect(await sentBy(world, ['-m', 'gpt-6-sol'])).toEqual(['gpt-6-sol high']);
    expect(assignmentIn(world).skipped!.effort).toBe('chosen-by-user');
  }, 240_000);

  it('subagent-model acts', async () => {
    const world = await managed({ 'subagent-model': 'all' });
    expect(await withSubagents(world)).toEqual(['gpt-6-luna low', 'gpt-6-sol low', 'gpt-6.3-astra low']);
  }, 240_000);

  it('escalate retries once on a failing check and never on a passing one, also where personal hooks are forbidden', async () => {
    const world = await managed({ escalate: true });
    expect(await sentBy(world, [], ['--verify', 'false'])).toEqual(['gpt-6-sol low', 'gpt-6.3-astra low']);
    expect(await sentBy(world, [], ['--verify', 'true'])).toEqual(['gpt-6-sol low']);
    manage(world, { 'codex/requirements.toml': 'allow_managed_hooks_only = true\n' });
    expect(await sentBy(world, [], ['--verify', 'false'])).toEqual(['gpt-6-sol low', 'gpt-6.3-astra low']);
    expect(world.line.tasks().map(({ success }) => success)).toEqual([false, true, false]);
  }, 240_000);
});
