import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { hookDefinitions } from '@economizer/adapter/agents/gemini/hooks';
import { agentCalled } from '@economizer/adapter/agents/registry';
import { hookCommand } from '@economizer/adapter/host/hook-command';
import { changeSetting } from '@economizer/contracts/api/admin';
import { claude } from '../test/agents/claude-code/driver';
import { codex } from '../test/agents/codex/driver';
import { copilot } from '../test/agents/copilot/driver';
import { gemini } from '../test/agents/gemini/driver';
import { opencode } from '../test/agents/opencode/driver';
import { pi } from '../test/agents/pi/driver';
import type { Driver } from '../test/agents/suite/driver';
import { newWorld, type World } from '../test/agents/suite/world';
import { cliPath, projectRoot } from '../test/harness/cli';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, percentile, Skipped } from './benchmark';

const rounds = 30;
const callsPerRun = 60;

type Command = [program: string, ...args: string[]];

const titleOf = ({ driver }: World): string => agentCalled(driver.agent)?.title ?? driver.agent;

/** Milliseconds until the command first prints, or exits. */
async function timeOf(world: World, [program, ...args]: Command, env = {}, input = ''): Promise<number> {
  const start = performance.now();
  const child = spawn(program, args, {
    cwd: world.folder,
    env: { ...world.env, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.stdin.on('error', () => undefined).end(input);
  const closed = once(child, 'close');
  await Promise.race([once(child.stdout, 'data'), closed]);
  const ms = performance.now() - start;
  await closed;
  return ms;
}

/** The timings take turns, so that the machine's load falls on all alike. */
async function medians(times: number, ...timings: (() => Promise<number>)[]): Promise<number[]> {
  const samples = timings.map((): number[] => []);
  for (let round = 0; round < times; round++) {
    for (const [at, timing] of timings.entries()) samples[at]?.push(await timing());
  }
  return samples.map((each) => percentile(each, 0.5));
}

async function startUp(world: World): Promise<Figure[]> {
  // `echo` under the agent's name prints as soon as it has been started.
  const agent = join(world.top, 'bin', 'claude');
  mkdirSync(join(world.top, 'bin'));
  symlinkSync('/bin/echo', agent);
  const run = (env: object) => () =>
    timeOf(world, [process.execPath, cliPath, 'run', '--', agent, '-p', 'Mend it.'], {
      ECONOMIZER_DEADLINE_MS: '',
      ...env,
    });
  const direct = run({ ECONOMIZER_URL: world.service.url });
  const [node = NaN, bare = NaN, healthy = NaN] = await medians(
    rounds,
    () => timeOf(world, [process.execPath, '-e', '0']),
    () => timeOf(world, [agent, 'x']),
    direct,
  );

  await run({})();
  world.line.fault = 'hang';
  const late = { ECONOMIZER_FLUSH_MS: '0' };
  const [cached = NaN, uncached = NaN] = await medians(
    3,
    run(late),
    run({ ...late, ECONOMIZER_WORKLOAD: 'never-fetched' }),
  );
  world.line.mend();
  const added = (what: string, ms: number): Pick<Figure, 'what' | 'value' | 'unit'> => ({
    what,
    value: ms - bare,
    unit: 'ms',
  });
  return [
    {
      ...added('run, added before the agent starts', healthy),
      baseline: { what: 'node -e 0', value: node },
      mustReach: { atMost: 4 },
    },
    { ...added('the same with the service hanging', cached), mustReach: { atMost: 300 } },
    { ...added('the same with no cached policy', uncached), mustReach: { atMost: 2_000 } },
  ];
}

async function commandHook(world: World): Promise<Figure> {
  const hook = (event: string, payload: object) => () =>
    timeOf(
      world,
      [process.execPath, join(projectRoot, 'dist/hook.js'), 'claude-code', event],
      {},
      JSON.stringify(payload),
    );
  const session = { session_id: 'bench', cwd: world.folder };
  await hook('SessionStart', { ...session, source: 'startup' })();
  const call = { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: 'ok\n'.repeat(1_000) };
  const [node = NaN, value = NaN] = await medians(
    rounds,
    () => timeOf(world, [process.execPath, '-e', '0']),
    hook('PostToolBatch', { ...session, tool_calls: [call] }),
  );
  return {
    what: 'a command hook, per tool call',
    value,
    unit: 'ms',
    baseline: { what: 'node -e 0', value: node },
    mustReach: { atMost: 1.3 },
  };
}

/** Times the very lines that an agent gives its shell. The first opens a conversation. */
async function shellHook(world: World, ...hooks: [line: string, payload: object][]): Promise<Figure> {
  const [open, call] = hooks.map(
    ([line, payload]) =>
      () =>
        timeOf(
          world,
          ['bash', '-c', line],
          {},
          JSON.stringify({ cwd: world.folder, timestamp: Date.now(), ...payload }),
        ),
  ) as [() => Promise<number>, () => Promise<number>];
  await open();
  const [node = NaN, value = NaN] = await medians(rounds, () => timeOf(world, [process.execPath, '-e', '0']), call);
  const what = `${titleOf(world)}'s hook with its shell, per tool call`;
  return { what, value, unit: 'ms', baseline: { what: 'node -e 0', value: node }, mustReach: { atMost: 1.3 } };
}

function geminiHook(world: World): Promise<Figure> {
  const lines = new Map(hookDefinitions('install').map(([event, { hooks }]) => [event, hooks[0].command]));
  const call = {
    tool_name: 'run_shell_command',
    tool_input: { command: 'npm test' },
    tool_response: { llmContent: 'ok\n'.repeat(1_000) },
  };
  return shellHook(
    world,
    [lines.get('SessionStart') ?? '', { session_id: 'bench', source: 'startup' }],
    [lines.get('AfterTool') ?? '', { session_id: 'bench', ...call }],
  );
}

function copilotHook(world: World): Promise<Figure> {
  const toolResult = { resultType: 'success', textResultForLlm: 'ok\n'.repeat(1_000) };
  return shellHook(
    world,
    [hookCommand('copilot', 'sessionStart'), { sessionId: 'bench', source: 'new' }],
    [
      hookCommand('copilot', 'postToolUse'),
      { sessionId: 'bench', toolName: 'bash', toolArgs: { command: 'npm test' }, toolResult },
    ],
  );
}

/** With its hooks installed and approved, against a Codex that loads none of them. */
async function codexHooks(world: World): Promise<Figure[]> {
  await codex.setUp?.(world);
  const off = ['-c', 'features.hooks=false', '-c', 'mcp_servers.economizer.enabled=false'];
  const compared: World = { ...world, alone: (args, launching) => world.alone([...off, ...args], launching) };
  return [...(await firstRequest(compared)), await pluginCall(compared)];
}

/** Beside `run` itself, this has the time that the agent takes to load our plugin or run our hooks. */
async function firstRequest(world: World): Promise<Figure[]> {
  const wait = (start: World['run'], fault?: 'hang') => async () => {
    world.play();
    world.line.fault = fault;
    const startedAt = performance.now();
    await start(world.driver.headless('Count.'), {
      env: { ECONOMIZER_DEADLINE_MS: '', ...(fault && { ECONOMIZER_FLUSH_MS: '0' }) },
    });
    world.line.mend();
    return (world.requests()[0]?.at ?? NaN) - startedAt;
  };
  const [alone = NaN, healthy = NaN, hanging = NaN] = await medians(
    7,
    wait(world.alone),
    wait(world.run),
    wait(world.run, 'hang'),
  );
  return [
    { what: `${titleOf(world)}'s first request, later by`, value: healthy - alone, unit: 'ms' },
    { what: 'the same with the service hanging', value: hanging - alone, unit: 'ms', mustReach: { atMost: 300 } },
  ];
}

async function pluginCall(world: World): Promise<Figure> {
  const gap = (start: World['run']) => async () => {
    world.play(Array.from({ length: callsPerRun }, (_, at) => ({ calls: [world.driver.shell(`echo ${at}`)] })));
    await start(world.driver.headless('Count.'));
    const times = world.requests().map(({ at }) => at);
    return percentile(
      times.slice(1).map((at, before) => at - (times[before] ?? NaN)),
      0.5,
    );
  };
  const [alone = NaN, through = NaN] = await medians(5, gap(world.alone), gap(world.run));
  return {
    what: `${titleOf(world)}'s plugin or MCP hook, added per tool call`,
    value: through - alone,
    unit: 'ms',
    mustReach: { atMost: 5 },
  };
}

const measuresByAgent: [Driver, ...((world: World) => Promise<Figure | Figure[]>)[]][] = [
  [claude, startUp, firstRequest, commandHook, pluginCall],
  [codex, codexHooks],
  [copilot, firstRequest, copilotHook],
  [gemini, firstRequest, geminiHook],
  [opencode, firstRequest, pluginCall],
  [pi, firstRequest, pluginCall],
];

export default {
  async run() {
    if (!existsSync(join(projectRoot, 'test/agents/node_modules/.bin/claude'))) {
      throw new Skipped('the pinned agents are not installed; run `npm run provision`');
    }
    const service = await startService('embedded');
    await service.api.call(changeSetting, { body: { name: 'ledger.controlShare', value: 0 } });
    // With no masks learned, the agent sends the same requests with and without us.
    await service.api.call(changeSetting, { body: { name: 'levers.tools', value: 'observe' } });
    const figures: Figure[] = [];
    try {
      for (const [driver, ...measures] of measuresByAgent) {
        const world = await newWorld(driver, service);
        try {
          for (const measure of measures) figures.push(...[await measure(world)].flat());
        } finally {
          await world.stop();
        }
      }
      return figures;
    } finally {
      await service.stop();
    }
  },
} satisfies Benchmark;
