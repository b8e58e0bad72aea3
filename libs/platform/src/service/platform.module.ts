import { type DynamicModule, Module } from '@nestjs/common';
import { Learned } from '../learning/learned';
import { Organisation } from '../organisation/organisation';
import { Bus, Documents, EventStore, Jobs, Platform, TraceQueue, TraceStore } from '../ports';
import { Streams } from '../streams/streams';
import { Chores } from './chores';
import { Config } from './config';
import { HealthController } from './health.controller';
import { Log } from './log';
import { Metrics } from './metrics';

/** What every service may inject. */
@Module({})
export class PlatformModule {
  static on(platform: Platform, config: Config, log: Log): DynamicModule {
    const providers = [
      { provide: Platform, useValue: platform },
      { provide: EventStore, useValue: platform.events },
      { provide: TraceStore, useValue: platform.traces },
      { provide: Documents, useValue: platform.documents },
      { provide: Bus, useValue: platform.bus },
      { provide: TraceQueue, useValue: platform.queue },
      { provide: Jobs, useValue: platform.jobs },
      { provide: Config, useValue: config },
      { provide: Log, useValue: log },
      Metrics,
      Chores,
      Streams,
      Organisation,
      Learned,
    ];
    return { module: PlatformModule, global: true, controllers: [HealthController], providers, exports: providers };
  }
}
