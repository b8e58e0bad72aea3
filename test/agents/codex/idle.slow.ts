// A terminal session in Codex's background server, with installed hooks and no launcher.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serverSocket } from '@economizer/adapter/agents/codex/background-server';
import { keepAlivePrompt } from '@economizer/levers/idle/messages';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { timesIn } from '../suite/behaviours';
import { assignmentIn, serve } from '../suite/levers';
import { useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import type { World } from '../suite/world';
import { codex } from './driver';
import { isCompaction } from './scripts';

const stage = useStage(codex);
const stops: (() => unknown)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

const isKeepAlive = ({ text }: ModelRequest) => text.includes(keepAlivePrompt);
const kindsIn = (world: World) =>
  world.requests().map((each) => (isCompaction(each) ? 'compaction' : isKeepAlive(each) ? 'keep-alive' : 'turn'));
const traced = (world: World) => world.line.tasks().flatMap(({ events }) => events as any[]);

async function session(values: Record<string, string>, { cacheRead = 120_000, flags = [] as string[] } = {}) {
  const world = await stage.world();
  const settings = join(world.home, '.codex/config.toml');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace('daemon_auto_start = false', ''));
  appendFileSync(settings, `\n[projects.${JSON.stringify(world.folder)}]\ntrust_level = "trusted"\n`);
  await codex.setUp!(world);
  const { skills } = await stage.teach(world, 'interactive');
  await serve(stage, world, values, 'interactive');
  const usage = { input: 120_100 - cacheRead, cacheRead, cacheWrite: 0 };
  world.play((request) =>
    request.text.includes('A summary.')
      ? { text: 'Done.' }
      : { text: isCompaction(request) ? 'A summary.' : 'Done.', usage },
  );

  const env = { ...world.env, NODE_OPTIONS: `--require ${join(__dirname, '../suite/fast-clock.cjs')}` };
  const server = spawn('codex', ['app-server', '--listen', 'unix://'], { env, stdio: 'ignore', detached: true });
  stops.push(() => process.kill(-server.pid!, 'SIGKILL'));
  await until('the server listens', () => existsSync(serverSocket(world.env)));
  const terminal = inTerminal(world, ['codex', '--no-alt-screen', ...flags, 'Mend it.']);
  stops.push(terminal.stop);
  const comeBack = async () => {
    terminal.press('\x1b[200~Now the lexer.\x1b[201~\r');
    return until('the next prompt is sent', () => world.requests().find(({ text }) => text.includes('Now the lexer.')));
  };
  return { world, terminal, comeBack, skill: skills[0].text };
}

it('keeps the cache warm with the same prefix, then compacts once before it expires, and says so', async () => {
  const { world, terminal, comeBack, skill } = await session({ idle: 'warm=2,cap=60,compact=expiry,above=100k' });
  await until('the compaction is traced', () => traced(world).some(({ trigger }) => trigger === 'idle'));
  expect(kindsIn(world)).toEqual(['turn', 'keep-alive', 'keep-alive', 'compaction']);
  const [first, , keepAlive, compaction] = world.requests();
  expect(keepAlive.body.input.slice(0, first.body.input.length)).toEqual(first.body.input);
  expect(keepAlive.body.prompt_cache_key).toBe(first.body.prompt_cache_key);
  expect(isKeepAlive(compaction)).toBe(false);
  expect(traced(world).filter(({ subagent }) => subagent === 'keep-alive')).toMatchObject(
    Array(2).fill({ usage: { cacheRead: 120_000 } }),
  );

  expect(timesIn((await comeBack()).text, skill)).toBe(1);
  await terminal.shows('economizer off idle');
});

it('stops at the first keep-alive that did not read the cache, and leaves the history as it was', async () => {
  const { world, comeBack } = await session({ idle: 'warm=12,cap=60' }, { cacheRead: 9_000 });
  await until('a second one would have come', () => performance.now() - world.requests()[1]?.at > 4_000);
  expect(kindsIn(world)).toEqual(['turn', 'keep-alive']);
  expect(isKeepAlive(await comeBack())).toBe(false);
});

it('compacts when a task ends above the served size', async () => {
  const { world, terminal, comeBack, skill } = await session({ compaction: '100k' });
  await until('the compaction is traced', () => traced(world).some(({ type }) => type === 'compaction'));
  expect(timesIn((await comeBack()).text, skill)).toBe(1);
  expect(kindsIn(world)).toEqual(['turn', 'compaction', 'turn']);
  await terminal.shows('economizer off compaction');
});

it('reports both as not applied to a terminal that runs by itself', async () => {
  const { world } = await session({ compaction: '100k', idle: 'warm=1,cap=60' }, { flags: ['--no-daemon'] });
  await until('the task arrives', () => world.line.tasks()[0]?.end);
  expect(assignmentIn(world).skipped).toEqual({ compaction: 'unsupported', idle: 'unsupported' });
});
