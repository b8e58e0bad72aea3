import 'reflect-metadata';
import { Module, type Type } from '@nestjs/common';
import { NestApplicationContextOptions } from '@nestjs/common/interfaces/nest-application-context-options.interface';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { limits } from '@economizer/contracts/limits';
import { fetchThroughProxies } from '@economizer/network/fetch';
import { openPlatform } from '@economizer/platform/open';
import type { PlatformTarget } from '@economizer/platform/ports';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { connectionDrainer } from './connections';
import { RuntimeModule } from './runtime.module';

/** Within Kubernetes' default grace period. Whatever is cut short was not acknowledged, and comes again. */
const shutdownMs = 20_000;

export interface ServiceDefinition {
  modules: Type[];
  /** Called before the application starts. */
  prepare?(app: NestFastifyApplication): void;
}

export interface Surroundings {
  config: Config;
  target: PlatformTarget;
  log: Log;
}

@Module({})
class RootModule {}

/** Starts the modules in this process, to run until SIGTERM or SIGINT. Gives the address they listen on. */
export async function startService(service: ServiceDefinition, { config, target, log }: Surroundings): Promise<string> {
  fetchThroughProxies();
  const platform = await openPlatform(target, (err, what) => log.error({ err }, what));
  const options = Object.assign(new NestApplicationContextOptions(), {
    logger: log.forNest(),
    bodyParser: false,
    abortOnError: false,
  });
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: RootModule, imports: [RuntimeModule.on(platform, config, log), ...service.modules] },
    new FastifyAdapter({ bodyLimit: limits.batchBytes, requestTimeout: 60_000 }),
    options,
  );
  service.prepare?.(app);
  await app.init();
  await app.startAllMicroservices();
  const drainConnections = connectionDrainer(app.getHttpServer());
  // Nest would log a taken port as well as throw it, and the caller reports it.
  app.useLogger(false);
  await app.listen(config.values.ECONOMIZER_PORT, config.values.ECONOMIZER_HOST);
  app.useLogger(log.forNest());

  const stop = async (): Promise<void> => {
    setTimeout(() => process.exit(1), shutdownMs).unref();
    await Promise.all(app.getMicroservices().map((each) => each.close()));
    drainConnections();
    await app.close();
    await platform.close();
    log.info({}, 'stopped');
    process.exit(0);
  };
  let stopping: Promise<void> | undefined;
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void (stopping ??= stop()));

  const url = await app.getUrl();
  log.info({ url }, 'listening');
  return url;
}

/** The whole of a cluster service's `main.ts`. */
export function runService(name: string, service: ServiceDefinition): void {
  const start = async (): Promise<string> => {
    const config = new Config(process.env);
    const log = new Log(name, config.values.ECONOMIZER_LOG_LEVEL, 1);
    return startService(service, { config, target: config.target(), log });
  };
  start().catch((err: unknown) => {
    new Log(name, 'error', 1).error({ err }, 'The service could not start');
    process.exit(1);
  });
}
