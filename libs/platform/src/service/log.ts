import type { LoggerService } from '@nestjs/common';
import { destination, type Logger, pino } from 'pino';

/** JSON lines. Log no trace text and no token. */
export class Log {
  private readonly lines: Logger;

  constructor(service: string, level: string, fileDescriptor: 1 | 2) {
    const options = {
      level,
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label: string) => ({ level: label }) },
    };
    this.lines = pino(options, destination({ dest: fileDescriptor, sync: true }));
  }

  info(fields: object, message: string): void {
    this.lines.info(fields, message);
  }

  warn(fields: object, message: string): void {
    this.lines.warn(fields, message);
  }

  error(fields: object, message: string): void {
    this.lines.error(fields, message);
  }

  forNest(): LoggerService {
    return {
      log: (message: unknown) => this.lines.debug(String(message)),
      warn: (message: unknown) => this.lines.warn(String(message)),
      error: (err: unknown) => this.lines.error({ err }, 'A handler failed'),
    };
  }
}
