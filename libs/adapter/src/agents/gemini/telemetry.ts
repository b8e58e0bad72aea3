import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type { CatalogTool } from '@economizer/contracts/trace';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields, list, name, text, time } from '@economizer/traces/fields';
import { geminiResponseUsage } from '@economizer/traces/telemetry/agents';
import { recordsIn } from '@economizer/traces/telemetry/otlp';
import { catalogOf } from '../../conversation/catalog';
import type { SideRequest } from '../../conversation/conversation';
import type { Env } from '../../options';

/** What only Gemini CLI's telemetry tells of a conversation. */
interface Telemetry {
  /** For routing, compaction, the loop check and the like. */
  requests: (SideRequest & { role: string })[];
  /** Of its first request that had any. */
  tools?: CatalogTool[];
}

/** By conversation: a Gemini CLI that the agent starts reports here too. */
const received = new Map<unknown, Telemetry>();

export function telemetryOf(conversation: unknown): Telemetry {
  const known = received.get(conversation) ?? { requests: [] };
  received.set(conversation, known);
  return known;
}

function read(record: Fields): void {
  const role = name(record.role);
  // The transcripts have the requests of the main thread and of subagents.
  if (record['event.name'] === 'gemini_cli.api_response' && role?.startsWith('utility_')) {
    telemetryOf(record['session.id']).requests.push({
      role,
      model: name(record.model) ?? 'unknown',
      usage: geminiResponseUsage(record),
      at: time(record['event.timestamp']),
    });
  }
  const definitions = text(record['gen_ai.tool.definitions']);
  if (definitions === undefined) return;
  const known = telemetryOf(record['gen_ai.conversation.id']);
  if (known.tools?.length) return;
  known.tools = catalogOf(list(parseJson(definitions)).flatMap((group) => list(group.functionDeclarations)));
}

/**
 * Takes Gemini CLI's telemetry in memory, and gives the variables that send it here. A file would not do: Gemini CLI
 * dies when it cannot write one. Only the random path keeps the machine's other users out.
 */
export async function receiveTelemetry(): Promise<Env> {
  const secret = randomUUID();
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`/${secret}/`)) return void request.destroy();
    void buffer(request)
      // The user's OTEL_ variables may ask for compression.
      .then((body) => (request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body))
      .then((body) => [...recordsIn(fields(parseJson(body.toString())))].forEach(read))
      .catch(() => undefined)
      .then(() => response.end('{}'));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    GEMINI_TELEMETRY_ENABLED: 'true',
    GEMINI_TELEMETRY_TARGET: 'local',
    GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
    GEMINI_TELEMETRY_OTLP_PROTOCOL: 'http',
    GEMINI_TELEMETRY_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`,
  };
}
