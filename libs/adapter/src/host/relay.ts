import { connect } from 'node:net';

export interface Message {
  agent: string;
  event: string;
  /** The agent's own JSON, unparsed. */
  payload: string;
  /** Of the agent's process. Only a hook that opens a conversation needs to send it. */
  env?: NodeJS.ProcessEnv;
}

/**
 * Sends a host one message, and gives the text of its answer. It speaks HTTP/1.0 by hand: loading `node:http` would
 * take a hook longer than the whole exchange.
 */
export function relay(socket: string, { agent, event, payload, env }: Message): Promise<string> {
  const body = Buffer.from(`${JSON.stringify(env ?? null)}\n${payload}`);
  const head = `POST /${agent}/${encodeURIComponent(event)} HTTP/1.0\r\ncontent-length: ${body.length}\r\n\r\n`;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    connect(socket)
      .on('error', reject)
      .on('data', (chunk) => chunks.push(chunk))
      .on('end', () => {
        const answer = Buffer.concat(chunks);
        resolve(answer.toString('utf8', answer.indexOf('\r\n\r\n') + 4));
      })
      .write(Buffer.concat([Buffer.from(head), body]));
  });
}
