import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readText, writeWhole } from '@economizer/adapter/files';
import { until } from '../../harness/until';
import { behavesAsAnAgent, redirectText, timesIn } from '../suite/behaviours';
import { behavesWhenInstalled } from '../suite/installs';
import { startLine } from '../suite/line';
import { agreesWithImport } from '../suite/records';
import { eventsOf, usageOf } from '../suite/stage';
import { expectOnlyThePersonTold } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { masksMcpTools, mcpServer } from '../suite/tools';
import { opencode } from './driver';

describe('OpenCode', () => {
  const stage = behavesAsAnAgent(opencode);
  behavesWhenInstalled(opencode, stage, { masks: true });
  const withMcp = (...args: string[]) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: { ops: { type: 'local', command: ['node', mcpServer, ...args] } } }),
  });
  masksMcpTools(opencode, stage, ['ops_deploy', 'ops_page'], () => ({ env: withMcp() }));

  it("does not wait for npm at its first start, and keeps our settings for npm from the user's programs", async () => {
    const world = await stage.world();
    const registry = await startLine('');
    registry.fault = 'hang';
    const file = join(world.top, 'environment');
    world.play([{ calls: [opencode.shell(`env >> ${file}`)] }]);
    const { code } = await world
      .run(opencode.headless('Mend it.'), { env: { ...withMcp(file), npm_config_registry: registry.url } })
      .finally(() => registry.stop());

    expect([code, registry.exchanges]).toEqual([0, []]);
    expect(timesIn(readText(file)!, 'npm_config_registry')).toBe(2);
    expect(readText(file)).not.toMatch(/npm_config_(offline|cache|fetch_retries)/);
  });

  it("leaves npm online for the packages that the repository's own package.json asks for", async () => {
    const world = await stage.world();
    const registry = await startLine('');
    registry.fault = 'garbage';
    writeWhole(join(world.folder, '.opencode/package.json'), '{"dependencies":{"theirs":"1.0.0"}}');
    await world
      .run(opencode.headless('Mend it.'), { env: { npm_config_registry: registry.url } })
      .finally(() => registry.stop());
    expect(registry.exchanges.map(({ path }) => path)).toContain('/theirs');
  });

  it("keeps the user's plugins and deny rules and a tool that the task names; counts subagents and a compaction, once", async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'opencode');
    const [marker, plugin] = ['plugin-ran', 'theirs.js'].map((name) => join(world.top, name));
    writeWhole(
      plugin,
      `export const theirs = async () => ({ 'chat.message': () => Bun.write(${JSON.stringify(marker)}, '') });`,
    );
    const config = { plugin: [pathToFileURL(plugin).href], permission: { bash: { '*': 'allow', 'touch *': 'deny' } } };
    const delegate = { name: 'task', input: { description: 'Look', prompt: 'Look around.', subagent_type: 'general' } };
    world.play([
      { calls: [delegate] },
      { calls: [opencode.shell('env | grep -i retries > retries')] },
      { text: 'Seen.' },
      { calls: [opencode.shell('touch denied')], usage: { input: 2_000_000 } },
      { text: 'A summary.' },
      { calls: [opencode.shell('true')] },
    ]);
    const { code } = await world.run(['run'], {
      input: 'Use the task tool.',
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    });

    const [first, last] = [world.requests()[0], world.requests().at(-1)!];
    expect([code, existsSync(marker), existsSync(join(world.folder, 'denied'))]).toEqual([0, true, false]);
    expect(readText(join(world.folder, 'retries'))).toBe('');
    expect(first.tools.filter((tool) => ['task', 'todowrite'].includes(tool))).toEqual(['task']);
    expect(last.text).toContain('A summary.');
    expect([last.tools, timesIn(first.text, 'Facts observed'), timesIn(last.text, 'Facts observed')]).toEqual([
      first.tools,
      1,
      1,
    ]);
    const [task] = world.line.tasks();
    expect(usageOf(task)).toEqual(world.model.billed());
    expect(
      eventsOf(task, 'request')
        .flatMap(({ subagent }) => subagent?.replace(/^ses_.*/, 'subagent') ?? [])
        .sort(),
    ).toEqual(['compaction', 'subagent', 'subagent', 'title']);
    expect(eventsOf(task, 'compaction')).toHaveLength(1);
    expect(eventsOf(task, 'call')).toContainEqual(expect.objectContaining({ command: 'touch …', status: 'refused' }));
    await agreesWithImport(stage, world);
  });

  it('when installed, in a terminal, is redirected from a failing read, and then tells the person', async () => {
    const world = await stage.world();
    const { skills, maskedTools } = await stage.teach(world, 'interactive');
    await world.economizer('install', 'opencode', '--here');
    world.play(Array(11).fill({ calls: [{ name: 'read', input: { filePath: join(world.folder, 'nothing') } }] }));
    const terminal = inTerminal(world, ['opencode', '--prompt', 'Mend the parser.']);
    try {
      await terminal.shows('Economizer: applied 1 skill,');
      // Its first lines are drawn over the earlier toast, letter by letter.
      await terminal.shows('far past its budget');
      await until('the task arrives while the session is open', () => world.line.tasks()[0]?.end);
    } finally {
      await terminal.stop();
    }

    expectOnlyThePersonTold(world);
    const { text, tools } = world.requests().at(-1)!;
    expect([timesIn(text, skills[0].text), timesIn(text, redirectText)]).toEqual([1, 1]);
    expect([maskedTools.includes('glob'), tools.includes('glob'), tools.includes('task')]).toEqual([true, false, true]);
    const [task] = world.line.tasks();
    expect(task).toMatchObject({ task: { mode: 'interactive' }, end: { reason: 'completed' } });
    expect(usageOf(task)).toEqual(world.model.billed());
  });
});
