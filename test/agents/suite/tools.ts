import { join } from 'node:path';
import type { Driver } from './driver';
import { eventsOf, type useStage } from './stage';
import type { Launching, World } from './world';

export const mcpServer = join(__dirname, 'mcp-server.mjs');

/** For an agent that adds what is piped to the task in its arguments. `tool` is one that the history masks. */
export function keepsPipedTools(driver: Driver, stage: ReturnType<typeof useStage>, tool: string) {
  it('keeps a tool that is named in what is piped beside the task, and passes that on', async () => {
    const world = await stage.world();
    const { maskedTools } = await stage.teach(world);
    await world.run(driver.headless('Do as the ticket says.'), { input: `Use ${tool} here.` });

    const [{ text, tools }] = world.requests();
    expect([text.includes('Do as the ticket says.'), text.includes(`Use ${tool} here.`)]).toEqual([true, true]);
    expect(tools.filter((each) => maskedTools.includes(each))).toEqual([tool]);
  });
}

/** `connect` gives the agent `mcpServer` under the name `ops`, whose tools it then calls by `names`. */
export function masksMcpTools(
  driver: Driver,
  stage: ReturnType<typeof useStage>,
  names: [deploy: string, page: string],
  connect: (world: World) => Launching,
) {
  it('reports its MCP tools, and loses the unused ones unless the task names them or their server', async () => {
    const world = await stage.world();
    const launching = connect(world);
    const offered = async (task: string) => {
      world.play();
      await world.run(driver.headless(task), launching);
      return names.filter((name) => world.requests()[0].tools.includes(name));
    };
    expect(await offered('Mend it.')).toEqual(names);
    const [{ tools: catalog }] = eventsOf(world.line.tasks()[0], 'catalog');
    expect(catalog.map(({ name }) => name).sort()).toEqual(world.requests()[0].tools.toSorted());
    expect(catalog.find(({ name }) => name === names[0])!.tokens).toBeGreaterThan(500);

    await stage.teach(world, 'headless', 0, catalog);
    expect(await offered(`Mend it, then call ${names[0]}.`)).toEqual([names[0]]);
    expect(world.line.tasks()[1].task.assignment!.applied.maskedTools).toContain(names[1]);
    expect(await offered('Mend it, and tell ops.')).toEqual(names);
  });
}
