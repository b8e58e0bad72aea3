import { gunzipSync } from 'node:zlib';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { exportLogs, exportMetrics, exportSpans } from '@economizer/contracts/api/ingest';
import { limits } from '@economizer/contracts/limits';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields, isFields } from '@economizer/traces/fields';
import { recordsIn } from '@economizer/traces/telemetry/otlp';
import { decodeExport, encodeAnswer, TooManyFields } from '@economizer/traces/telemetry/protobuf';
import type { Credentials } from '../access/credentials';
import { Problem } from '../http/problem';

const protobuf = 'application/x-protobuf';
const utf8 = new TextDecoder();
const tooLarge = `An export may have at most ${limits.exportBytes} bytes, also after gunzip, and ${limits.recordsPerExport} records.`;

const isProtobuf = ({ headers }: FastifyRequest): boolean => /protobuf/i.test(headers['content-type'] ?? '');

/** Gives OTLP's routes their own size limit, and its form of answers. */
export function speakOtlp(fastify: FastifyInstance, credentials: Credentials): void {
  fastify.addHook('onRoute', (route) => {
    if (![exportLogs, exportSpans, exportMetrics].some(({ path }) => path === route.url)) return;
    route.bodyLimit = limits.exportBytes;
    // A stranger must not have us hold so large a body.
    route.onRequest = ({ headers }) => credentials.check(headers.authorization);
    route.onSend = (request, reply, json, done) =>
      done(null, answerTo(request, reply, fields(parseJson(String(json)))));
  });
}

/** In the request's encoding. An error is a `Status`, whose JSON may also have the fields of every other error here. */
function answerTo(request: FastifyRequest, reply: FastifyReply, answer: Fields): Uint8Array | string {
  const isError = reply.statusCode >= 400;
  const detail = reply.statusCode === 413 ? tooLarge : answer.detail;
  const json = isError ? { ...answer, detail, message: detail } : answer;
  void reply.header('content-type', isProtobuf(request) ? protobuf : 'application/json');
  return isProtobuf(request) ? encodeAnswer(isError ? 'Status' : 'Response', json) : JSON.stringify(json);
}

/** The attributes of each log record. No error quotes the body, which may hold a prompt. */
export function* recordsOf(request: FastifyRequest): Generator<Fields> {
  const body = decoded(request, unzipped(request));
  if (!isFields(body) || !Array.isArray(body.resourceLogs ?? []))
    throw new Problem(400, `The body is no OTLP export of logs in ${isProtobuf(request) ? 'protobuf' : 'JSON'}.`);
  let records = 0;
  for (const record of recordsIn(body)) {
    if (++records > limits.recordsPerExport) throw new Problem(413, tooLarge);
    yield record;
  }
}

function unzipped({ headers, body = Buffer.of() }: FastifyRequest): Buffer {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body as Buffer;
  if (encoding !== 'gzip') throw new Problem(415, 'An export may be compressed only with gzip.');
  try {
    return gunzipSync(body as Buffer, { maxOutputLength: limits.exportBytes });
  } catch (error) {
    const isTooLarge = (error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE';
    throw isTooLarge ? new Problem(413, tooLarge) : new Problem(400, 'The body is not in gzip, as its header says.');
  }
}

function decoded(request: FastifyRequest, bytes: Buffer): unknown {
  try {
    return isProtobuf(request) ? decodeExport(bytes) : parseJson(utf8.decode(bytes));
  } catch (error) {
    if (error instanceof TooManyFields) throw new Problem(413, tooLarge);
    return undefined;
  }
}
