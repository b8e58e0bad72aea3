import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskIdOf } from '@economizer/contracts/hash';
import type { ModelRequest } from '../../harness/model/protocol';
import { responderOf } from '../../harness/model/server';
import { until } from '../../harness/until';
import { behavesAsAnAgent, failing, redirectText, timesIn } from '../suite/behaviours';
import { agreesWithImport, expectTrueCatalog } from '../suite/records';
import { eventsOf, tokensOf, usageOf } from '../suite/stage';
import { keepsPipedTools } from '../suite/tools';
import { appliesTrials } from '../suite/trials';
import type { World } from '../suite/world';
import { approveHooks, codex, patch } from './driver';

const needsInstall = 'Redirects need them: run `economizer install codex`';
const realCodex = join(__dirname, '../node_modules/.bin/codex');

/** An environment in which `codex` is this Bash script. */
function withStandIn(world: World, script: string) {
  writeFileSync(join(world.top, 'codex'), `#!/bin/bash\n${script}\n`, { mode: 0o755 });
  return { PATH: `${world.top}:${world.env.PATH}` };
}

describe('Codex through run', () => {
  const stage = behavesAsAnAgent(codex);
  keepsPipedTools(codex, stage, 'view_image');
  // The default model reasons at low effort already.
  appliesTrials({ ...codex, headless: (task) => ['-m', 'gpt-6-sol', ...codex.headless(task)] }, stage, {
    value: 'low',
    of: ({ body }) => body.reasoning.effort,
    medium: ['-c', 'model_reasoning_effort=medium'],
  });

  it('with hooks that nobody has approved, gets skills and masks by flags, is stopped by signal, and says what it lacks', async () => {
    const world = await stage.world();
    const { skills, maskedTools } = await stage.teach(world);
    await world.economizer('install', 'codex');
    await world.alone(codex.headless('Mend the parser.'));
    const [plain] = world.requests();
    world.play(() => ({ calls: [codex.shell(failing)] }));
    const { code, stderr } = await world.run(codex.headless('Mend the parser.'));

    const [first, last] = [world.requests()[0], world.requests().at(-1)!];
    expect([code, timesIn(first.text, skills[0].text), timesIn(last.text, redirectText)]).toEqual([75, 1, 0]);
    expect([stderr.includes(needsInstall), stderr.includes('hook: ')]).toEqual([true, false]);
    expect(readFileSync(join(world.home, '.codex/config.toml'), 'utf8')).not.toContain('trusted_hash');
    expect(first.tools.filter((tool) => /web|agent|clock|image|input/.test(tool))).toEqual([]);
    expectTrueCatalog('codex', plain, first, maskedTools);
    console.info(`The first request has ${tokensOf(first)} tokens instead of ${tokensOf(plain)}.`);
    const [task] = world.line.tasks();
    expect(task).toMatchObject({
      end: { reason: 'stopped' },
      task: { assignment: { applied: { skills: [skills[0].id], maskedTools } } },
    });
    const applied = eventsOf(task, 'intervention').map(({ action, applied }) => [action, applied]);
    expect(Object.fromEntries(applied)).toEqual({ redirect: false, stop: true });
  });

  it('in a version that lacks one of the switches, starts with its skills and no mask', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    // The real program, which here finds a setting that it does not know in the place of one of ours.
    const env = withStandIn(world, `exec '${realCodex}' "\${@/#features.sleep_tool/features.no_such_tool}"`);
    const { code, stderr } = await world.run(codex.headless('Mend it.'), { env });

    expect([code, stderr]).toEqual([0, expect.stringContaining('so no tool is masked')]);
    const [{ tools, text }] = world.requests();
    expect([tools.includes('clock.sleep'), timesIn(text, skills[0].text)]).toEqual([true, 1]);
  });

  it('with no hooks, tells apart runs that share a folder', async () => {
    const world = await stage.world();
    // Codex sets up a new home at its first start.
    await world.alone(codex.headless('Start.'));
    const commands = ['sleep 0.31', 'sleep 0.32'];
    const isTraced = (command: string) => world.line.exchanges.some(({ body }) => body.includes(command));
    // Neither ends before both have been seen at work.
    const turn = ({ text }: ModelRequest) =>
      commands.every(isTraced)
        ? { text: 'Done.' }
        : { calls: [codex.shell(commands.find((each) => text.includes(each))!)] };
    world.play(Array(80).fill(turn));
    const idFile = (command: string) => join(world.top, command);
    await Promise.all(
      commands.map((each) => world.run(codex.headless(`Run ${each}`), { options: ['--task-id-file', idFile(each)] })),
    );

    // A script's call has a command only where Codex has recorded one by the time that the script ends.
    const commandsOf = (task: any) => new Set(eventsOf(task, 'call').flatMap(({ command }) => command ?? []));
    const traced = world.line.tasks().map((task) => [...commandsOf(task), `${taskIdOf(task.task)}\n`]);
    expect(traced.sort()).toEqual(commands.map((each) => [each, readFileSync(idFile(each), 'utf8')]));
  });

  it.each([
    ['fails before it has a transcript', ''],
    ['reads it', 'sleep 0.5 < "$(find "$HOME/.codex/sessions" -name "rollout-*")"'],
  ])("with no hooks, does not take a neighbour's transcript for that of a run which %s", async (_, step) => {
    const world = await stage.world();
    const [began, go] = ['began', 'go'].map((name) => join(world.top, name));
    const script = `[[ "$*" == *Fail.* ]] || exec '${realCodex}' "$@"
      touch '${began}'; until [ -e '${go}' ]; do sleep 0.05; done
      ${step}
      exit 1`;
    const env = withStandIn(world, script);
    let hasFailed = false;
    const failed = world.run(codex.headless('Fail.'), { env });
    await until('the first run has begun', () => existsSync(began));
    world.play(() => (hasFailed ? { text: 'Done.' } : { calls: [codex.shell(`touch '${go}'; sleep 0.2`)] }));
    const neighbour = world.alone(codex.headless('Mend it.'));
    const { code } = await failed;
    hasFailed = true;
    await neighbour;

    expect([code, world.line.tasks()]).toEqual([1, []]);
  });

  it("keeps the user's settings and hooks and a tool that a piped task names; counts subagents, as an import does", async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    const marker = join(world.top, 'hook-ran');
    const theirs = { PostToolUse: [{ hooks: [{ type: 'command', command: `touch ${marker}` }] }] };
    writeFileSync(join(world.home, '.codex/hooks.json'), JSON.stringify({ hooks: theirs }));
    appendFileSync(join(world.home, '.codex/config.toml'), 'view_image = true\n');
    await world.economizer('install', 'codex');
    await approveHooks(world);
    const spawn = {
      name: 'collaboration.spawn_agent',
      input: { task_name: 'look', message: 'Look around.', fork_turns: 'none' },
    };
    const wait = { name: 'collaboration.wait_agent', input: { timeout_ms: 30_000 } };
    // A wait that begins after the subagent's answer has come would last until its limit.
    const main = responderOf([
      { calls: [spawn] },
      ({ text }) => (text.includes('Seen.') ? { text: 'Done.' } : { calls: [wait] }),
    ]);
    const sub = responderOf([{ calls: [codex.shell(failing)] }, { text: 'Seen.' }]);
    world.play((request) => (request.text.includes('Ask a subagent.') ? main : sub)(request));
    const args = ['-c', 'developer_instructions=Mine.', '--search', ...codex.headless('-')];
    const { code, stderr } = await world.run(args, { input: 'Ask a subagent.' });

    const [{ text, tools }] = world.requests();
    expect([code, existsSync(marker), timesIn(text, 'Mine.'), timesIn(text, skills[0].text)]).toEqual([0, true, 1, 1]);
    expect(stderr).not.toMatch(/economizer:|hook: \w+ Failed/);
    const optional = ['view_image', 'web__run', 'collaboration.spawn_agent', 'clock.sleep'];
    expect(optional.filter((tool) => !tools.includes(tool))).toEqual(['clock.sleep']);
    const [task] = world.line.tasks();
    expect(usageOf(task)).toEqual(world.billed());
    expect(eventsOf(task, 'request').filter(({ subagent }) => subagent)).toHaveLength(2);
    await agreesWithImport(stage, world);
  });

  it.each([
    ['patches, which no hook follows', [], patch('*** Update File: a.py\n@@\n-absent\n+present')],
    [
      'commands, on a model that calls its tools directly',
      ['-m', 'gpt-5.5'],
      { name: 'exec_command', input: { cmd: failing } },
    ],
  ])('redirects a loop of failing %s', async (_, flags, call) => {
    const world = await stage.world();
    await codex.setUp!(world);
    writeFileSync(join(world.folder, 'a.py'), 'x = 1\n');
    world.play(Array(8).fill({ calls: [call] }));
    await world.run([...flags, ...codex.headless('Mend it.')]);

    expect(timesIn(world.requests().at(-1)!.text, redirectText)).toBe(1);
    const [task] = world.line.tasks();
    expect(eventsOf(task, 'call').map(({ status }) => status)).toEqual(Array(8).fill('failed'));
    expect(usageOf(task)).toEqual(world.billed());
  });

  it('tells its skills again after a compaction, and counts what that cost', async () => {
    const world = await stage.world();
    await codex.setUp!(world);
    const { skills } = await stage.teach(world);
    world.play([{ calls: [codex.shell('echo early')], usage: { input: 150_000 } }, { text: 'A summary.' }]);
    await world.run(['-c', 'model_auto_compact_token_limit=100000', ...codex.headless('Mend it.')]);

    const { text } = world.requests().at(-1)!;
    expect([timesIn(text, 'echo early'), timesIn(text, skills[0].text)]).toEqual([0, 1]);
    expect(usageOf(world.line.tasks()[0])).toEqual(world.billed());
    const [task] = world.line.tasks();
    expect(eventsOf(task, 'request').map(({ subagent }) => subagent)).toEqual([undefined, 'compaction', undefined]);
    expect(eventsOf(task, 'compaction')).toMatchObject([
      { tokensBefore: expect.any(Number), tokensAfter: expect.any(Number) },
    ]);
  });
});
