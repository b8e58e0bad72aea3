import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCode } from '@economizer/adapter/agents/claude-code/agent';
import { hookDefinitions } from '@economizer/adapter/agents/gemini/hooks';
import { agentCalled } from '@economizer/adapter/agents/registry';
import { hookCommand } from '@economizer/adapter/host/hook-command';
import { shellWord } from '@economizer/format/shell';
import { changeSetting } from '@economizer/contracts/api/admin';
import { claude } from '../test/agents/claude-code/driver';
import { codex } from '../test/agents/codex/driver';
import { copilot } from '../test/agents/copilot/driver';
import { gemini } from '../test/agents/gemini/driver';
import { opencode } from '../test/agents/opencode/driver';
import { pi } from '../test/agents/pi/driver';
import type { Driver } from '../test/agents/suite/driver';
import { startLine } from '../test/agents/suite/line';
import { newWorld, type World } from '../test/agents/suite/world';
import { cliPath, projectRoot } from '../test/harness/cli';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, percentile, Skipped } from './benchmark';

const rounds = 21;
const hookRounds = 301;
const callsPerRun = 40;
const startPairs = 11;
const callPairs = 4;

type Command = [program: string, ...args: string[]];

const titleOf = ({ driver }: World): string => agentCalled(driver.agent)?.title ?? driver.agent;

/** Milliseconds until the command has exited, or has first printed. */
async function timeOf(
  world: World,
  [program, ...args]: Command,
  { env = {}, input = '', untilOutput = false } = {},
): Promise<number> {
  const start = performance.now();
  const child = spawn(program, args, {
    cwd: world.folder,
    env: { ...world.env, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.stdin.on('error', () => undefined).end(input);
  const closed = once(child, 'close');
  await (untilOutput ? Promise.race([once(child.stdout, 'data'), closed]) : closed);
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
  const agent = join(world.top, claudeCode.testedVersion, 'claude');
  mkdirSync(dirname(agent));
  copyFileSync('/bin/echo', agent);
  const run = (env: object) => () =>
    timeOf(world, [process.execPath, cliPath, 'run', '--', agent, '-p', 'Mend it.'], {
      env: { ECONOMIZER_DEADLINE_MS: '', ...env },
      untilOutput: true,
    });
  const direct = run({ ECONOMIZER_URL: world.service.url });
  const [node = NaN, bare = NaN, healthy = NaN] = await medians(
    rounds,
    () => timeOf(world, [process.execPath, '-e', '0']),
    () => timeOf(world, [agent, 'x'], { untilOutput: true }),
    direct,
  );

  await run({})();
  world.line.fault = 'hang';
  const late = { ECONOMIZER_FLUSH_MS: '0' };
  const [cached = NaN, uncached = NaN] = await medians(
    5,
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

/** Times the very lines that an agent gives its shell. The first opens a conversation. */
async function shellHook(world: World, ...hooks: [line: string, payload: object][]): Promise<Figure[]> {
  const [open, call] = hooks.map(
    ([line, payload]) =>
      () =>
        timeOf(world, ['bash', '-c', line], {
          input: JSON.stringify({ cwd: world.folder, timestamp: Date.now(), ...payload }),
        }),
  ) as [() => Promise<number>, () => Promise<number>];
  await open();
  const [node = NaN, inShell = NaN, value = NaN] = await medians(
    hookRounds,
    () => timeOf(world, [process.execPath, '-e', '0']),
    () => timeOf(world, ['bash', '-c', `${shellWord(process.execPath)} -e 0`]),
    call,
  );
  const what = `${titleOf(world)}'s hook with its shell, per tool call (${hookRounds} calls)`;
  return [
    { what, value, unit: 'ms', baseline: { what: 'node -e 0', value: node }, mustReach: { atMost: 1.3 } },
    { what: 'the same', value, unit: 'ms', baseline: { what: 'a hook that is only node -e 0', value: inShell } },
  ];
}

function geminiHook(world: World): Promise<Figure[]> {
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

function copilotHook(world: World): Promise<Figure[]> {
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

interface Timing {
  /** Until the model's first request. */
  startMs: number;
  /** Between one request and the next, with one tool call in each. */
  gapsMs: number[];
}

type Pair = Record<'alone' | 'ours', Timing>;

/** The service is mended for the last request, so that no background process is left to slow the next run. */
async function timingOf(world: World, start: World['run'], calls: number, fault?: 'hang'): Promise<Timing> {
  const steps = Array.from({ length: calls }, (_, at) => ({ calls: [world.driver.shell(`echo ${at}`)] }));
  const last = (): { text: string } => {
    if (fault) world.line.mend();
    return { text: 'Done.' };
  };
  world.play([...steps, last]);
  world.line.fault = fault;
  const startedAt = performance.now();
  const { code, stderr } = await start(world.driver.headless('Count.'), {
    env: fault && { ECONOMIZER_DEADLINE_MS: '' },
  });
  const [first = NaN, ...later] = world.requests().map(({ at }) => at);
  if (code !== 0 || later.length !== calls) throw new Error(`${titleOf(world)} did not play its script: ${stderr}`);
  return { startMs: first - startedAt, gapsMs: later.map((at, before) => at - (later[before - 1] ?? first)) };
}

/** Runs with and without us, in pairs. The order alternates, so that neither side always finds the caches warm. */
async function inPairs(count: number, alone: () => Promise<Timing>, ours: () => Promise<Timing>): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (let at = 0; at < count; at++) {
    pairs.push(at % 2 ? { ours: await ours(), alone: await alone() } : { alone: await alone(), ours: await ours() });
  }
  return pairs;
}

function addedAtStart(what: string, atMost: number, pairs: Pair[]): Figure {
  const differences = pairs.map(({ alone, ours }) => ours.startMs - alone.startMs);
  return {
    what: `${what} (${pairs.length} pairs)`,
    value: percentile(differences, 0.5),
    unit: 'ms',
    mustReach: { atMost },
  };
}

function addedPerCall(what: string, atMost: number, pairs: Pair[]): Figure {
  // A call takes longer as the history grows, so each is set against the one at its own place.
  const differences = pairs.flatMap(({ alone, ours }) => ours.gapsMs.map((ms, at) => ms - (alone.gapsMs[at] ?? NaN)));
  const size = `${differences.length} calls in ${pairs.length} pairs`;
  return { what: `${what} (${size})`, value: percentile(differences, 0.5), unit: 'ms', mustReach: { atMost } };
}

/** The real agent through `run` against itself alone. This includes its loading our plugin or running our hooks. */
async function realAgent(world: World, { hasCommandHooks = false } = {}): Promise<Figure[]> {
  const title = titleOf(world);
  const pairsOf = (count: number, calls: number, fault?: 'hang'): Promise<Pair[]> =>
    inPairs(
      count,
      () => timingOf(world, world.alone, calls),
      () => timingOf(world, world.run, calls, fault),
    );
  // The first run sets up the agent's home and caches the policy, and is not counted.
  await timingOf(world, world.run, 0);
  const hanging = await pairsOf(startPairs, 2, 'hang');
  const healthy = hasCommandHooks ? undefined : await pairsOf(callPairs, callsPerRun);
  return [
    addedAtStart(`${title}: added to the first request, service hanging`, 300, hanging),
    addedPerCall(`${title}: added per tool call, service hanging`, 100, hanging),
    ...(healthy ? [addedPerCall(`${title}: added per tool call`, 5, healthy)] : []),
  ];
}

/** As on a new CI runner: an empty home, no cached policy, and an npm registry that answers nothing. */
async function firstStart(world: World): Promise<Figure> {
  const registry = await startLine('');
  registry.fault = 'hang';
  const inNewWorld = (start: 'alone' | 'run') => async (): Promise<Timing> => {
    const fresh = await newWorld(world.driver, world.service);
    fresh.env.npm_config_registry = registry.url;
    return timingOf(fresh, fresh[start], 0).finally(() => fresh.stop());
  };
  const pairs = await inPairs(5, inNewWorld('alone'), inNewWorld('run')).finally(() => registry.stop());
  return addedAtStart(`${titleOf(world)}: added to the first request in a new home`, 2_000, pairs);
}

const withCommandHooks = (world: World): Promise<Figure[]> => realAgent(world, { hasCommandHooks: true });

/** With its hooks installed and approved, against a Codex that loads none of them. */
async function approvedCodex(world: World): Promise<Figure[]> {
  await codex.setUp?.(world);
  const off = ['-c', 'features.hooks=false', '-c', 'mcp_servers.economizer.enabled=false'];
  return realAgent({ ...world, alone: (args, launching) => world.alone([...off, ...args], launching) });
}

const measuresByAgent: [Driver, ...((world: World) => Promise<Figure | Figure[]>)[]][] = [
  [claude, realAgent, startUp],
  [codex, approvedCodex],
  [copilot, withCommandHooks, copilotHook],
  [gemini, withCommandHooks, geminiHook],
  [opencode, realAgent, firstStart],
  [pi, realAgent],
];

export default {
  async run() {
    if (!existsSync(join(projectRoot, 'test/agents/node_modules/.bin/claude'))) {
      throw new Skipped('the pinned agents are not installed; run `npm run provision`');
    }
    const only = process.env.ECONOMIZER_BENCH_AGENT;
    const chosen = measuresByAgent.filter(([{ agent }]) => !only || agent === agentCalled(only)?.name);
    if (chosen.length === 0) throw new Error(`ECONOMIZER_BENCH_AGENT names no agent: "${only ?? ''}".`);
    const service = await startService('embedded');
    await service.api.call(changeSetting, { body: { name: 'ledger.controlShare', value: 0 } });
    await service.api.call(changeSetting, { body: { name: 'preset', value: 'lean' } });
    // With no masks learned, the agent sends the same requests with and without us.
    await service.api.call(changeSetting, { body: { name: 'levers.tools', value: 'observe' } });
    const figures: Figure[] = [];
    try {
      for (const [driver, ...measures] of chosen) {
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
