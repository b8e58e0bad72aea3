import 'reflect-metadata';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';
import { Streams } from '@economizer/platform/streams/streams';
import { scratchFolder } from './scratch';

/**
 * Gives each test a fresh embedded platform in this process, whose calls it can intercept to place a fault exactly.
 * `frame()` is what one replica of a service injects; after its `stop` that replica hears and does nothing.
 */
export function useFrames() {
  let platform: Platform;
  const stops: (() => Promise<unknown>)[] = [];
  beforeEach(async () => {
    platform = await openPlatform({ dataFolder: scratchFolder() });
  });
  afterEach(async () => {
    await Promise.all(stops.splice(0).map((stop) => stop()));
    await platform.close();
  });

  return function frame() {
    const subscriptions: ReturnType<Platform['bus']['subscribe']>[] = [];
    const bus: Platform['bus'] = Object.create(platform.bus);
    bus.subscribe = (...args) => subscriptions[subscriptions.push(platform.bus.subscribe(...args)) - 1]!;
    const config = new Config({ ECONOMIZER_SWEEP_SECONDS: '0.02' });
    const log = new Log('test', 'silent', 2);
    const background = new BackgroundTasks(config, bus, log);
    const stop = async () => {
      for (const unsubscribe of await Promise.all(subscriptions.splice(0))) await unsubscribe();
      await background.beforeApplicationShutdown();
    };
    stops.push(stop);
    return {
      platform: Object.assign(Object.create(platform) as Platform, { bus }),
      config,
      log,
      background,
      metrics: new Metrics(),
      streams: new Streams(platform.events, bus),
      stop,
    };
  };
}
