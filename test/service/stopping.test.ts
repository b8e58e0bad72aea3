import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { startService } from '../harness/service';
import { until } from '../harness/until';

it("finishes a request in hand when it is stopped, and waits for none of a browser's other connections", async () => {
  const service = await startService('embedded');
  const port = Number(new URL(service.url).port);
  // A browser opens connections ahead of need, and keeps each one open after its answer.
  const [unused, busy] = [connect(port, '127.0.0.1'), connect(port, '127.0.0.1')];
  try {
    await once(unused, 'connect');
    const body = '{"monthlyUsd":5}';
    const headers = `host: 127.0.0.1\r\nauthorization: Bearer ${service.token}\r\ncontent-type: application/json`;
    busy.write(
      `POST /v1/budgets HTTP/1.1\r\n${headers}\r\ncontent-length: ${body.length}\r\nexpect: 100-continue\r\n\r\n`,
    );
    await once(busy, 'data');
    const answer = text(busy);

    const stopped = service.stop();
    await until('it takes no more requests', () => fetch(`${service.url}/healthz`).then(({ ok }) => !ok, Boolean));
    busy.write(body);
    await stopped;
    expect([await answer, service.processes[0].exitCode]).toEqual([expect.stringMatching(/^HTTP\/1.1 20/), 0]);
  } finally {
    for (const socket of [unused, busy]) socket.destroy();
    await service.stop();
  }
});
