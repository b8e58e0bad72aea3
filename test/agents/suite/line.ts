import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { taskIdOf } from '@economizer/contracts/hash';
import type { TracePart } from '@economizer/contracts/trace';

export type Fault = 'down' | 'hang' | 'garbage';
export type Line = Awaited<ReturnType<typeof startLine>>;

/** Stands between an adapter and the real service: it notes all that is sent, and fails when told to. */
export async function startLine(target: string) {
  const exchanges: { path: string; body: string; status?: number; answer?: string }[] = [];
  const line = {
    fault: undefined as Fault | undefined,
    /** Changes a request on its way. */
    alter: (sent: { path: string; body: string }) => sent,
    /** Likewise an answer. */
    alterAnswer: (answer: string) => answer,
  };

  const server = createServer(async (request, response) => {
    const exchange: (typeof exchanges)[number] = line.alter({
      path: request.url ?? '',
      body: await text(request).catch(() => ''),
    });
    exchanges.push(exchange);
    if (line.fault === 'hang') return;
    if (line.fault === 'down') return void response.destroy();
    if (line.fault === 'garbage') return void response.end(request.method === 'GET' ? '{"v":1,"skills":7}' : '<html>');
    try {
      const headers = Object.entries(request.headers as Record<string, string>).filter(
        ([name]) => !/^(host|connection|content-length)$/.test(name),
      );
      const answer = await fetch(target + exchange.path, {
        method: request.method,
        headers,
        body: exchange.body || undefined,
      });
      Object.assign(exchange, { status: answer.status, answer: line.alterAnswer(await answer.text()) });
      response
        .writeHead(answer.status, answer.headers.has('etag') ? { etag: answer.headers.get('etag')! } : {})
        .end(exchange.answer);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(line, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges,
    /** The tasks that the service has stored, each with its parts joined, in the order of their arrival. */
    tasks(): (TracePart & { repo: string })[] {
      const tasks = new Map<string, TracePart & { repo: string }>();
      for (const { body } of exchanges.filter(({ path, status }) => path === '/v1/events' && status === 200)) {
        const { repo, parts } = JSON.parse(body);
        for (const part of parts as TracePart[]) {
          const key = `${part.capture} ${taskIdOf(part.task)}`;
          const events = [...(tasks.get(key)?.events ?? [])];
          part.events.forEach((event, at) => (events[part.from + at] = event));
          tasks.set(key, { ...tasks.get(key), ...part, events, repo });
        }
      }
      return [...tasks.values()];
    },
    /** Ends the fault, and the connections that it held. */
    mend() {
      line.fault = undefined;
      server.closeAllConnections();
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  });
}
