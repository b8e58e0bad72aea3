import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gemini as geminiAgent } from '@economizer/adapter/agents/gemini/agent';
import { writeWhole } from '@economizer/adapter/files';
import { cliPath } from '../../harness/cli';
import { totalUsage } from '../../harness/model/server';
import { until } from '../../harness/until';
import { behavesAsAnAgent, failing, redirectText, timesIn } from '../suite/behaviours';
import { behavesWhenInstalled } from '../suite/installs';
import { agreesWithImport } from '../suite/records';
import { eventsOf, usageOf } from '../suite/stage';
import { expectOnlyThePersonTold } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { keepsPipedTools, masksMcpTools, mcpServer } from '../suite/tools';
import { gemini, settings } from './driver';

/** Gemini CLI takes Enter within 30 ms of a character for a pasted line break, but never after a cursor key. */
const endThenEnter = '\x1b[F\r';

describe('Gemini CLI', () => {
  const stage = behavesAsAnAgent(gemini);
  behavesWhenInstalled(gemini, stage, { masks: false });
  keepsPipedTools(gemini, stage, 'glob');
  masksMcpTools(gemini, stage, ['mcp_ops_deploy', 'mcp_ops_page'], ({ home }) => {
    const mcpServers = { ops: { command: 'node', args: [mcpServer] } };
    writeWhole(join(home, '.gemini/settings.json'), JSON.stringify({ ...settings, mcpServers }));
    return {};
  });

  it('counts its requests for routing and a compaction, and prints nothing of how', async () => {
    const world = await stage.world();
    expect((await world.run(gemini.headless('Mend the parser.'), { env: { DEBUG: '1' } })).stdout).toBe('Done.\n');
    const model = { name: 'auto', compressionThreshold: 0.00001 };
    writeWhole(join(world.home, '.gemini/settings.json'), JSON.stringify({ ...settings, model }));
    const routed = '{"complexity_reasoning":"Hard.","complexity_score":90}';
    world.model.play((request) => ({ text: gemini.isMain!(request) ? 'Done.' : routed }));
    const { code, stderr } = await world.run(gemini.resume('Now the lexer.'), {
      env: { OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
    });

    const [, task] = world.line.tasks();
    expect([code, usageOf(task)]).toEqual([0, world.model.billed()]);
    expect(new Set(eventsOf(task, 'request').map(({ subagent }) => subagent))).toEqual(
      new Set([undefined, 'utility_router', 'compaction']),
    );
    expect(stderr).toContain('YOLO mode');
    expect(stderr).not.toMatch(/metricReader|telemetry|Cannot measure/i);
  });

  it('is traced afterwards where its hooks are off for a reason that was not foreseen', async () => {
    const world = await stage.world();
    const agent = join(world.top, geminiAgent.testedVersion, 'gemini');
    writeWhole(agent, `#!/bin/sh\nrm -r ~/.gemini/extensions; exec gemini "$@"\n`, 0o755);
    await world.start(process.execPath, [cliPath, 'run', '--', agent, ...gemini.headless('Mend it.')]);
    expect(world.line.tasks().map(usageOf)).toEqual([world.model.billed()]);
  });

  it("on GitHub Actions keeps the user's hooks and deny rules, counts subagents, and stops a loop of refused calls", async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'gemini', '--here');
    const marker = join(world.top, 'hook-ran');
    const hooks = { BeforeAgent: [{ hooks: [{ type: 'command', command: `touch ${marker}` }] }] };
    writeWhole(join(world.home, '.gemini/settings.json'), JSON.stringify({ ...settings, hooks }));
    const rule =
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 100\n';
    writeWhole(join(world.home, '.gemini/policies/mine.toml'), rule);
    const denied = (at: number) => ({ calls: [gemini.shell(`touch denied # ${at}`)] });
    world.play([
      { calls: [{ name: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'Look around.' } }] },
      { calls: [gemini.shell(failing)] },
      { calls: [{ name: 'complete_task', input: { result: { response: 'Seen.' } } }] },
      ...[0, 1, 2, 3, 4].map(denied),
      { calls: [{ name: 'read_file', input: { file_path: 'nothing' } }] },
      ...Array.from({ length: 15 }, (_, at) => denied(at + 5)),
      { hang: true },
    ]);
    const { code, stderr } = await world.run(gemini.headless('Ask a subagent.'), { env: { GITHUB_SHA: 'abc' } });

    const last = world.requests().at(-1)!;
    expect([code, existsSync(marker), existsSync(join(world.folder, 'denied'))]).toEqual([75, true, false]);
    expect(stderr).not.toContain('shutdown');
    expect([timesIn(last.text, 'Facts observed'), timesIn(last.text, redirectText)]).toEqual([1, 1]);
    expect(last.tools.filter((tool) => ['invoke_agent', 'glob'].includes(tool))).toEqual(['invoke_agent']);
    expect(readdirSync(join(world.home, '.gemini/extensions'))).toEqual([]);
    expect(eventsOf(world.line.tasks()[0], 'request').filter(({ subagent }) => subagent)).toHaveLength(2);
    // The signal may have cut a request off before it was written down.
    await agreesWithImport(stage, world, usageOf(world.line.tasks()[0]));
  });

  it('masks with the launcher, and is traced once', async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'gemini', '--launcher');
    const PATH = join(world.env.ECONOMIZER_HOME, 'bin') + delimiter + world.env.PATH;
    await world.alone(gemini.headless('Mend it.'), { env: { PATH } });

    const [{ tools, text }] = world.requests();
    expect([tools.includes('glob'), timesIn(text, 'Facts observed')]).toEqual([false, 1]);
    expect(world.line.tasks().map(usageOf)).toEqual([world.model.billed()]);
  });

  it('where no hook can load, is masked and traced, says so, and claims no skill', async () => {
    const world = await stage.world();
    await stage.teach(world);
    const { stderr } = await world.run(['--extensions', 'none', ...gemini.headless('Mend it.')]);

    const [{ tools, text }] = world.requests();
    expect([tools.length, text.includes('Facts observed'), stderr.includes('economizer install gemini')]).toEqual([
      4,
      false,
      true,
    ]);
    const [task] = world.line.tasks();
    expect([usageOf(task), task.task.assignment!.applied.skills]).toEqual([world.billed(), []]);
  });

  it('when installed, in a terminal, tells the person of a loop, and gets its skill again after a compaction', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world, 'interactive');
    await world.economizer('install', 'gemini');
    // With -i the hooks of the start and of the prompt race. Here the prompt's wins.
    const [file, prompted] = [join(world.home, '.gemini/settings.json'), join(world.top, 'prompted')];
    const installed = JSON.parse(readFileSync(file, 'utf8'));
    const [[start], [prompt]] = [installed.hooks.SessionStart[0].hooks, installed.hooks.BeforeAgent[0].hooks];
    start.command = `while [ -d ${world.top} ] && [ ! -e ${prompted} ]; do sleep 0.05; done; ${start.command}`;
    prompt.command += `; touch ${prompted}`;
    writeWhole(file, JSON.stringify(installed));
    const loop = Array.from({ length: 10 }, (_, at) => ({ calls: [gemini.shell(`${failing} # ${at}`)] }));
    world.play([
      ...loop,
      { text: 'I give up.', usage: { input: 600_000 } },
      { calls: [gemini.shell('true')] },
      { text: 'The lexer is fine.' },
    ]);
    const terminal = inTerminal(world, ['gemini', '--yolo', '-i', 'Mend the parser.']);
    try {
      await terminal.shows('Economizer: applied 1 skill, loop guard.');
      await terminal.shows('seems stuck');
      await until('the first task arrives while the session is open', () => world.line.tasks()[0]?.end);
      await terminal.submit('Now the lexer.', endThenEnter);
      await until('the second task arrives', () => world.line.tasks()[1]?.end);
    } finally {
      await terminal.stop();
    }

    expectOnlyThePersonTold(world);
    const [before, last] = [world.requests()[10], world.requests().at(-1)!];
    expect([timesIn(before.text, skills[0].text), timesIn(before.text, redirectText)]).toEqual([1, 1]);
    expect([timesIn(last.text, 'Mend the parser.'), timesIn(last.text, skills[0].text)]).toEqual([0, 1]);
    const tasks = world.line.tasks();
    expect(tasks).toMatchObject(
      [0, 1].map((prompt) => ({ task: { mode: 'interactive', prompt }, end: { reason: 'completed' } })),
    );
    expect(totalUsage(tasks.map(usageOf))).toEqual(world.billed());
    await agreesWithImport(stage, world);
  });
});
