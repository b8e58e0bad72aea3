import type { Mode } from '@economizer/contracts/names';
import { keepAlivePrompt } from '@economizer/levers/idle/messages';
import type { ModelRequest, Reply } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { eventsOf, type useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import type { Launching, World } from '../suite/world';
import { cliPath } from '../../harness/cli';
import { claude } from './driver';
import { policies, underPolicy, welcome } from './policies';

type Stage = ReturnType<typeof useStage>;

/** How Claude Code is started. A managed machine has one deny rule, and a personal install. */
export type Way = 'run' | 'install' | 'managed';

/** A world in which these levers are on, with these values. */
export async function worldWith(stage: Stage, way: Way, values: Record<string, string>, mode: Mode = 'headless') {
  const world = await stage.world();
  // What earlier tests have taught the service would set a cache lifetime, and mask the tool for subagents.
  for (const lever of ['cache', 'tools']) await stage.set(`levers.${lever}`, 'off', world.repo);
  for (const [lever, value] of Object.entries(values)) {
    await stage.set(`levers.${lever}`, 'on', world.repo);
    await stage.set(`${lever}.value`, value, world.repo);
  }
  await until('the values are served', async () => {
    const served = (await stage.policy(world, mode)).values;
    return Object.entries(values).every(([lever, value]) => served[lever] === value);
  });
  if (way === 'managed') underPolicy(world, policies.guarded);
  if (way !== 'run') await world.economizer('install', 'claude-code');
  const program = way === 'run' ? [process.execPath, cliPath, 'run', '--', 'claude'] : ['claude'];

  return {
    ...world,
    ask: (args = claude.headless('Mend it.'), launching?: Launching) =>
      way === 'run' ? world.run(args, launching) : world.alone(args, launching),

    /** Runs `work` on Claude Code in a terminal. */
    async converse(work: (terminal: ReturnType<typeof inTerminal>) => Promise<void>, args: string[] = []) {
      welcome(world);
      const command = [...program, ...args, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'];
      const terminal = inTerminal(world, command, { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' });
      try {
        await terminal.shows('accept edits');
        await work(terminal);
      } finally {
        await terminal.stop();
      }
    },

    /** The assignment of the newest of so many tasks, once that has ended. */
    assignment: async (tasks = 1) =>
      (await until('the task arrives', () => world.line.tasks()[tasks - 1]?.end && world.line.tasks()[tasks - 1]))!.task
        .assignment!,

    traced: <Type extends 'request' | 'compaction'>(type: Type) =>
      world.line.tasks().flatMap((task) => eventsOf(task, type)),
  };
}

export const isKeepAlive = ({ body }: ModelRequest) => body.max_tokens === 1;
export const isSummary = ({ messages }: ModelRequest) =>
  messages.findLast(({ role }) => role === 'user')!.text.includes('<summary>');

/** A request that is all read from the cache, but for a few tokens. */
export const ofSize = (tokens: number) => ({ input: 10, cacheRead: tokens - 10, cacheWrite: 0, output: 5 });
export const summary: Reply = { text: '<summary>Begun.</summary>', usage: ofSize(50_000) };

/** Answers summaries and keep-alives, and gives the turns these replies in order. */
export function turns(replies: Reply[], keepAlive: () => Reply = () => ({ text: '.', usage: ofSize(50_000) })) {
  const left = [...replies];
  return (request: ModelRequest) =>
    isKeepAlive(request) ? keepAlive() : isSummary(request) ? summary : (left.shift() ?? { text: 'Done.' });
}

/** One letter for each request: a turn, a summary or a keep-alive. */
export const kindsOf = (world: Pick<World, 'requests'>) =>
  world
    .requests()
    .map((request) => (isKeepAlive(request) ? 'k' : isSummary(request) ? 'S' : 't'))
    .join('');

/** A command that ends once the test has made the file `go`. */
export const waitsForGo = {
  calls: [claude.shell('touch waiting; for _ in $(seq 600); do [ -e go ] || sleep 0.1; done')],
};

/** Turns that leave the context at these sizes, in thousands of tokens. */
export const growing = (...sizes: number[]): Reply[] =>
  sizes.map((size) => ({ calls: [claude.shell('true')], usage: ofSize(1_000 * size) }));

/** The later request has all that a cache would key the earlier one on, and is marked for the cache. */
export function expectSamePrefix(earlier: ModelRequest, later: ModelRequest) {
  const keyOf = (request: ModelRequest) => {
    const { model, thinking, output_config } = request.body;
    const messages = request.messages.slice(0, earlier.messages.length).map(({ text }) =>
      text
        .replace(keepAlivePrompt, '')
        .replace(/,"cache_control":{.*?}/, '')
        .trim(),
    );
    return [model, thinking, output_config, claude.prefixOf!(request), messages];
  };
  expect(keyOf(later)).toEqual(keyOf(earlier));
  expect(JSON.stringify(later.body.messages)).toContain('cache_control');
}
