import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Inject } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { ProblemDetails } from '@economizer/contracts/api/route';
import { limits } from '@economizer/contracts/limits';
import { DiskFailure } from '@economizer/platform/ports';
import { Log } from '@economizer/platform/service/log';

/** An error for the caller. Its detail should name the fix. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

/** Answers every failure as RFC 9457 has it. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(@Inject(Log) private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const { status, message: detail } = this.problemOf(error);
    const problem: ProblemDetails = { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail };
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (status === 401) void reply.header('www-authenticate', 'Bearer');
    if (status === 429 || status === 503) void reply.header('retry-after', 1);
    void reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
  }

  private problemOf(error: unknown): Problem {
    if (error instanceof Problem) return error;
    const status = error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
    if (status === 413) return new Problem(413, `A request may have at most ${limits.batchBytes} bytes. Split it.`);
    if (status && status !== 500) return new Problem(status, (error as Error).message);
    this.log.error({ err: error }, 'A request failed');
    if (error instanceof DiskFailure) return new Problem(503, error.message);
    return new Problem(503, "The request could not be completed; the api's log has the cause. Try again.");
  }
}
