import { randomUUID } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer';
import { changeSetting } from '@economizer/contracts/api/admin';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import { getPolicy } from '@economizer/contracts/api/policy';
import { startTrial, stopTrial } from '@economizer/contracts/api/trials';
import type { Mode } from '@economizer/contracts/names';
import type { Policy } from '@economizer/contracts/policy';
import type { CatalogTool, TracePart } from '@economizer/contracts/trace';
import type { ModelRequest } from '../../harness/model/protocol';
import { noUsage, totalUsage } from '../../harness/model/server';
import { type Service, type ServiceKind, startService } from '../../harness/service';
import { until } from '../../harness/until';
import type { Driver } from './driver';
import { filesBelow, newWorld, type World } from './world';

/** A task that tries a test runner which is not there, and then one that is. It uses only core tools. */
function lesson(agent: string, mode: Mode, at: number, pauseMs: number): TracePart {
  const startedAt = Date.now() - (6 - at) * 3 * pauseMs;
  // After each pause the whole prompt is written to the cache again.
  const usage = (turn: number) => ({ ...noUsage, input: 10, cacheWrite: 50_000 + 500 * turn, output: 50 });
  const request = (turn: number) =>
    ({
      type: 'request',
      model: 'claude-sonnet-4-5',
      usage: usage(turn),
      ...(pauseMs && { at: startedAt + turn * pauseMs }),
    }) as const;
  const call = { type: 'call', tool: 'shell', kind: 'shell', status: 'ok', outputChars: 40 } as const;
  const missing = { status: 'failed', exitCode: 127, excerpt: 'bash: line 1: pytest: command not found' } as const;
  return {
    task: { agent, conversation: randomUUID(), prompt: 0, mode, source: 'live', startedAt },
    capture: 'live',
    from: 0,
    events: [
      request(0),
      { ...call, ...missing, command: `pytest tests/test_${at}.py` },
      request(1),
      { ...call, tool: 'edit', kind: 'edit', paths: [`src/part_${at}.py`] },
      { ...call, exitCode: 0, command: `python3 -m unittest tests/test_${at}.py` },
      request(2),
    ],
    end: { reason: 'completed', at: startedAt + 2 * pauseMs },
    success: true,
  };
}

export const tokensOf = ({ body }: ModelRequest) => countTokens(JSON.stringify(body));

export const usageOf = ({ events }: TracePart) =>
  totalUsage(events.map((event) => (event.type === 'request' ? event.usage : undefined)));

export const eventsOf = <Type extends string>({ events }: TracePart, type: Type) =>
  events.filter((event): event is Extract<typeof event, { type: Type }> => event.type === type);

/** A real service for the file's tests, with no control group unless a test asks for one. Call it inside `describe`. */
export function useStage(
  driver: Driver,
  kind: ServiceKind = 'embedded',
  env: () => Record<string, string> = () => ({}),
  replicas?: number,
) {
  const worlds: World[] = [];
  const trials: string[] = [];
  const stage = {
    service: undefined as unknown as Service,

    async world(options?: { userInfo?: string; driver?: Driver }) {
      const world = await newWorld(options?.driver ?? driver, stage.service, options);
      worlds.push(world);
      world.play();
      return world;
    },

    policy: ({ repo, driver }: World, mode: Mode = 'headless'): Promise<Policy> =>
      stage.service.api.call(getPolicy, { query: { repo, agent: driver.agent, mode } }),

    /** Sends the service a history from which it learns a skill, a mask and a turn budget. */
    async teach(world: World, mode: Mode = 'headless', pauseMs = 0, tools?: CatalogTool[]): Promise<Policy> {
      const { api } = stage.service;
      const parts = Array.from({ length: 6 }, (_, at) => lesson(world.driver.agent, mode, at, pauseMs));
      if (tools) for (const { events } of parts) events.unshift({ type: 'catalog', tools });
      const { head } = await api.call(sendEvents, { body: { v: 1, repo: world.repo, parts } });
      await until(
        'the history is learned',
        async () => (await api.call(learningProgress, { query: { repo: world.repo, until: head } })).learned >= head,
      );
      return stage.policy(world, mode);
    },

    /** It ends with the test, since a lever has one trial at a time. */
    async startTrial({ repo }: World, lever: string, value?: string) {
      await stage.service.api.call(startTrial, { body: { lever, value, repos: repo } });
      trials.push(lever);
    },

    set: (name: string, value: string | number | boolean, repos = '*') =>
      stage.service.api.call(changeSetting, { body: { name, value, repos } }),

    /** All that the service has on disk, and has logged. */
    stored: () => [filesBelow(stage.service.dataFolder), stage.service.logs()].flatMap(Object.values).join('\n'),
  };

  beforeAll(async () => {
    const settings = env();
    const port = Number(URL.parse(settings.ECONOMIZER_PUBLIC_URL)?.port) || undefined;
    stage.service = await startService(kind, { env: settings, port, replicas });
    await stage.set('ledger.controlShare', 0);
  });
  afterEach(async () => {
    for (const id of trials.splice(0)) await stage.service.api.call(stopTrial, { params: { id } });
  });
  afterAll(async () => {
    await Promise.all(worlds.map((world) => world.stop()));
    await stage.service?.stop();
  });
  return stage;
}
