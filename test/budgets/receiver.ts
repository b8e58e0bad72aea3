import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export const secretPath = '/services/T0/B0/the-secret-part';

/** A webhook on loopback. It takes a message unless `answer` is set to do otherwise. */
export async function startReceiver() {
  const receiver = {
    url: '',
    answer: undefined as ((response: ServerResponse) => unknown) | undefined,
    attempts: [] as { id: string; body: any }[],
    /** The texts of the messages that were answered with success. */
    taken: [] as string[],
    about: (text: string) => receiver.taken.filter((each) => each.includes(text)),
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const body: any = await json(request);
    receiver.attempts.push({ id: String(request.headers['idempotency-key']), body });
    await receiver.answer?.(response);
    if (response.statusCode === 200) receiver.taken.push(body.text);
    response.end('ok');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`;
  return receiver;
}
export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

export const percentsIn = (texts: string[]) => texts.map((text) => Number(/reached (\d+)%/.exec(text)?.[1]));
