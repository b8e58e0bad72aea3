import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Usage } from '@economizer/contracts/trace';
import { type Answer, type ModelRequest, type Reply, roughTokens } from './protocol';
import { protocols } from './protocols';

export type Responder = (request: ModelRequest) => Reply | Promise<Reply>;

/** A list is used up in order, and then the model says "Done.". */
export type Script = (Reply | Responder)[] | Responder;

export type Billing = (request: ModelRequest, reply: Reply) => Usage;

export const noUsage: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

/** Made-up figures that differ by request and by class, so that a dropped or doubled one shows in a total. */
const roughBilling: Billing = (request, reply) => {
  const tokens = roughTokens(request.body);
  const cacheRead = Math.floor(tokens / 2);
  const cacheWrite = /anthropic|responses/.test(request.protocol) ? Math.floor(tokens / 3) : 0;
  return { ...noUsage, input: tokens - cacheRead - cacheWrite, cacheRead, cacheWrite, output: roughTokens(reply) };
};

export function totalUsage(usages: (Usage | undefined)[]): Usage {
  const total = { ...noUsage };
  for (const usage of usages) for (const key of Object.keys(total) as (keyof Usage)[]) total[key] += usage?.[key] ?? 0;
  return total;
}

export function responderOf(script: Script): Responder {
  if (!Array.isArray(script)) return script;
  const steps = [...script];
  return (request) => {
    const step = steps.shift() ?? { text: 'Done.' };
    return typeof step === 'function' ? step(request) : step;
  };
}

function send(response: ServerResponse, answer: Answer, status = 200) {
  if ('json' in answer) {
    return response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer.json));
  }
  const frames = answer.events.map(
    ({ event, data }) =>
      `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
  );
  response.writeHead(status, { 'content-type': 'text/event-stream' }).end(frames.join(''));
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

/** A model on 127.0.0.1 that says what it is told to, and records each request and what it billed for it. */
export async function startModel(script: Script = [], billing: Billing = roughBilling) {
  const requests: ModelRequest[] = [];
  let respond = responderOf(script);

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const [path = ''] = (incoming.url ?? '').split('?');
    const protocol = incoming.method === 'POST' && protocols.find((each) => each.matches(path));
    if (!protocol) return send(response, { json: { error: { message: `Nothing is served at ${path}.` } } }, 404);
    const body = await json(incoming);
    const aside = protocol.aside?.(path, body);
    if (aside) return send(response, { json: aside });

    const prompt = protocol.read(body, path);
    const request: ModelRequest = {
      ...prompt,
      protocol: protocol.name,
      path,
      headers: incoming.headers,
      body,
      text: [prompt.system, ...prompt.messages.map((message) => message.text)].join('\n'),
      index: requests.length,
      at: performance.now(),
    };
    requests.push(request);
    const reply = (request.reply = await respond(request));
    if (reply.hang) return;
    if (reply.malformed) return response.writeHead(200, { 'content-type': 'application/json' }).end('{"id": "cut sh');
    if (reply.status) {
      if (reply.status === 429) response.setHeader('retry-after', reply.retryAfterSeconds ?? 0);
      return send(response, { json: reply.error ?? protocol.error(reply.status) }, reply.status);
    }
    request.billed = { ...billing(request, reply), ...reply.usage };
    send(response, protocol.answer(request, reply, request.billed));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => send(response, { json: { error: { message: String(error) } } }, 400));
  });
  // Codex tries a WebSocket first, and takes this status as the sign to use HTTP at once.
  server.on('upgrade', (_, socket) =>
    socket.on('error', () => undefined).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    /** Without a path: add `/v1` for clients that expect it in their base URL. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Replaces the script, and forgets the requests so far. */
    play(next: Script) {
      respond = responderOf(next);
      requests.length = 0;
    },
    billed: (): Usage => totalUsage(requests.map((request) => request.billed)),
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
