import { createServer, type IncomingMessage, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseJson } from '@economizer/format/json';
import { fields, isFields } from '@economizer/traces/fields';
import type { Hook } from '../agents/agent';
import type { Env } from '../options';

export type Answerer = (agent: string, hook: Hook) => Promise<unknown>;

/** `POST /AGENT/EVENT`. The body is a line with the sender's environment or `null`, and then the agent's own JSON. */
export function hookServer(answer: Answerer): Server {
  async function serve(request: IncomingMessage): Promise<string> {
    const [, agent = '', event = ''] = (request.url ?? '').split('/');
    const body = await text(request);
    const lineEnd = body.indexOf('\n');
    const sent = parseJson(body.slice(0, lineEnd));
    const env = isFields(sent) ? (sent as Env) : process.env;
    const result = await answer(agent, {
      event: decodeURIComponent(event),
      payload: fields(parseJson(body.slice(lineEnd + 1))),
      env,
      hasOwnEnv: isFields(sent),
    });
    if (typeof result === 'string') return result;
    return [result ?? []]
      .flat()
      .map((line) => JSON.stringify(line))
      .join('\n');
  }

  return createServer((request, response) => {
    serve(request).then(
      (json) => response.setHeader('content-length', Buffer.byteLength(json)).end(json),
      (error: unknown) => {
        if (process.env.ECONOMIZER_DEBUG) console.error(error);
        response.end();
      },
    );
  });
}
