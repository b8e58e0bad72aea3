import type { IncomingHttpHeaders } from 'node:http';
import {
  Controller,
  Get,
  Header,
  Headers,
  Inject,
  NotFoundException,
  ServiceUnavailableException,
} from '@nestjs/common';
import { Registry } from 'prom-client';
import { Platform } from '../ports';
import { BackgroundTasks } from './background-tasks';
import { Metrics } from './metrics';

@Controller()
export class HealthController {
  constructor(
    @Inject(Platform) private readonly platform: Platform,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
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
    const { pending, ended } = this.background;
    if (ended) throw new ServiceUnavailableException('The service is shutting down.');
    if (pending.length === 0) return { status: 'ok', unreachable };
    throw new ServiceUnavailableException(`Waiting for: ${[...unreachable, ...pending].join('; ')}.`);
  }

  /** For a scraper that reaches the process itself: an ingress forwards the api's whole port. */
  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  async figures(@Headers() headers: IncomingHttpHeaders): Promise<string> {
    if (headers.forwarded ?? headers['x-forwarded-for'])
      throw new NotFoundException('Metrics are not served through a proxy.');
    const { length } = await this.platform.unreachable();
    this.metrics.gauge('economizer_unreachable_servers', 'How many of NATS, MongoDB and Redis are away.').set(length);
    return this.metrics.registry.metrics();
  }
}
