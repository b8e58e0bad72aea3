import { type DynamicModule, Module } from '@nestjs/common';
import { Alerts } from './alerts';
import { ProjectionReader } from './projections/reader';
import { Organisation } from './organisation';
import { Bus, Documents, EventStore, Jobs, Platform, TraceQueue, TraceStore } from '@economizer/platform/ports';
import { Streams } from '@economizer/platform/streams/streams';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { HealthController } from '@economizer/platform/service/health.controller';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';

/** What every service may inject. */
@Module({})
export class RuntimeModule {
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
      BackgroundTasks,
      Streams,
      Organisation,
      ProjectionReader,
      Alerts,
    ];
    return { module: RuntimeModule, global: true, controllers: [HealthController], providers, exports: providers };
  }
}
