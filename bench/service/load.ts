import { connect } from 'node:net';
import { percentile } from '../benchmark';

export interface Load {
  perSecond: number;
  p99Ms: number;
}

const connections = 32;

/** Sends GET requests on raw sockets, each after the last answer: an HTTP client would be slower than the servers. */
export async function load(url: string, paths: readonly string[], token: string, durationMs: number): Promise<Load> {
  const { hostname, port } = new URL(url);
  const requests = paths.map((path) =>
    Buffer.from(`GET ${path} HTTP/1.1\r\nHost: ${hostname}\r\nAuthorization: Bearer ${token}\r\n\r\n`),
  );
  const samples: number[] = [];
  const start = performance.now();
  let sent = 0;

  const converse = (resolve: () => void, reject: (error: Error) => void): void => {
    let [sentAt, missing] = [0, 0];
    const ask = (now: number): void => {
      sentAt = now;
      // A prime step visits every path, in no order that a cache could profit from.
      socket.write(requests[(sent++ * 7_919) % requests.length] ?? '');
    };
    const buffer = Buffer.alloc(65_536);
    const callback = (length: number): boolean => {
      if (missing === 0) {
        const head = buffer.toString('latin1', 0, buffer.indexOf('\r\n\r\n') + 4);
        if (!head.startsWith('HTTP/1.1 200')) socket.destroy(new Error(head));
        missing = head.length + parseInt(head.slice(head.indexOf('content-length:') + 15));
      }
      missing -= length;
      if (missing > 0) return true;
      const now = performance.now();
      samples.push(now - sentAt);
      if (now - start < durationMs) ask(now);
      else socket.end();
      return true;
    };
    const socket = connect({ host: hostname, port: Number(port), noDelay: true, onread: { buffer, callback } });
    socket
      .on('connect', () => ask(performance.now()))
      .on('error', reject)
      .on('close', resolve);
  };
  await Promise.all(Array.from({ length: connections }, () => new Promise<void>(converse)));
  return { perSecond: (1000 * samples.length) / (performance.now() - start), p99Ms: percentile(samples, 0.99) };
}
