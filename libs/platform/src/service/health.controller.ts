import { Controller, Get, Header, Inject, ServiceUnavailableException } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Platform } from '../ports';
import { Chores } from './chores';
import { Metrics } from './metrics';

@Controller()
export class HealthController {
  constructor(
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Chores) private readonly chores: Chores,
    @Inject(Metrics) private readonly metrics: Metrics,
  ) {}

  @Get('healthz')
  alive(): { status: 'ok' } {
    return { status: 'ok' };
  }

  /** A server that goes away later leaves the service ready: the api must go on answering from memory. */
  @Get('readyz')
  async ready(): Promise<{ status: 'ok'; unreachable: string[] }> {
    const unreachable = await this.platform.unreachable();
    const { pending, ended } = this.chores;
    if (ended) throw new ServiceUnavailableException('The service is shutting down.');
    if (pending.length === 0) return { status: 'ok', unreachable };
    throw new ServiceUnavailableException(`Waiting for: ${[...unreachable, ...pending].join('; ')}.`);
  }

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  figures(): Promise<string> {
    return this.metrics.registry.metrics();
  }
}
