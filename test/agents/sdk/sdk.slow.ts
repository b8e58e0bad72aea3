import { until } from '../../harness/until';
import { claude } from '../claude-code/driver';
import { failing } from '../suite/behaviours';
import { eventsOf, usageOf, useStage } from '../suite/stage';
import { runSdk, sdks } from './programs';

const stage = useStage(claude);

/** What differs between any two runs: ids, sockets, times, and the sizes of requests. */
const varying = /id$|_ms$|^timestamp$|usage|cost|_at$|socket_path$/i;
const comparable = (messages: unknown[]) =>
  JSON.parse(JSON.stringify(messages, (key, value) => (varying.test(key) ? undefined : value)));

/** Claude Code itself tells its host of any plugin, and that one sees the prompts. */
function withoutPluginNews([first, ...messages]: any[]) {
  expect(first).toMatchObject({ type: 'system', subtype: 'ui_invalidate', prompts_screened: true });
  for (const init of messages.filter(({ subtype }) => subtype === 'init')) {
    init.plugins = init.plugins.filter(({ name }: any) => name !== 'economizer');
    init.capabilities = init.capabilities.filter((name: string) => name !== 'prompts_screened_v1');
  }
  return messages;
}

describe.each(sdks)('$name', ({ driver }) => {
  it('yields the same stream as without Economizer, also while the service is down', async () => {
    const world = await stage.world({ driver });
    await stage.teach(world);
    const streamOf = async (isAlone: boolean) => {
      world.play([
        { text: 'Looking.', calls: [driver.shell('touch one && echo é')] },
        { text: 'One.' },
        { text: 'Two.' },
      ]);
      const request = { prompts: ['Mend the parser.', 'Now the lexer.'], isAlone };
      const { code, messages } = await runSdk(world, request, { ECONOMIZER_FLUSH_MS: '500' });
      expect(code).toBe(0);
      return comparable(driver === claude && !isAlone ? withoutPluginNews(messages) : messages);
    };
    const alone = await streamOf(true);
    expect(JSON.stringify(alone)).toMatch(/é.*One\..*Two\./);
    expect(await streamOf(false)).toEqual(alone);
    world.line.fault = 'down';
    expect(await streamOf(false)).toEqual(alone);
  });

  it('throws when the loop guard stops a task', async () => {
    const world = await stage.world({ driver });
    await stage.teach(world);
    world.play(Array.from({ length: 80 }, (_, at) => ({ calls: [driver.shell(`sleep 0.1; ${failing} # ${at}`)] })));
    const { code, stderr } = await runSdk(world, { prompts: ['Mend the parser.'] });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('exited with code 75') });
    const task = await until('the task arrives', () => world.line.tasks().find(({ end }) => end));
    expect(eventsOf(task, 'intervention')).toContainEqual(expect.objectContaining({ action: 'stop', applied: true }));
  });
});

it('lets the model load a masked tool that a later turn of the Claude Agent SDK asks for', async () => {
  const world = await stage.world();
  await stage.teach(world);
  world.play([{ text: 'One.' }, { calls: [{ name: 'ToolSearch', input: { query: 'select:Workflow' } }] }]);
  expect(await runSdk(world, { prompts: ['Mend the parser.', 'Now use Workflow.'] })).toMatchObject({ code: 0 });
  const [first, , last] = world.requests().map(({ body }) => body.tools.some(({ name }: any) => name === 'Workflow'));
  expect([first, last]).toEqual([false, true]);
});

it.each(['end', 'break', 'exit'])(
  'has the whole task of a Claude Agent SDK program that leaves by %s',
  async (leaving) => {
    const world = await stage.world();
    await stage.teach(world);
    const request = { prompts: ['Mend the parser.'], leaving, verify: 'sleep 8' };
    expect(await runSdk(world, request)).toMatchObject({ code: 0 });
    const task = await until('the task arrives', () => world.line.tasks().find(({ end }) => end));
    expect([task.end!.reason, task.success, usageOf(task)]).toEqual([
      'completed',
      leaving === 'end' || undefined,
      world.model.billed(),
    ]);
  },
);

it('reports a task as interrupted where the program exits in the middle of it', async () => {
  const world = await stage.world();
  world.play([{ calls: [claude.shell('true')] }, () => new Promise(() => undefined)]);
  await runSdk(world, { prompts: ['Mend the parser.'], leaving: 'early' });
  const task = await until('the task arrives', () => world.line.tasks().find(({ end }) => end));
  expect(task.end!.reason).toBe('interrupted');
});
