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
    let answer = Buffer.of();
    const bodyAt = (): number => answer.indexOf('\r\n\r\n') + 4;
    const finish = (): void => resolve(answer.toString('utf8', bodyAt()));
    // A stream, or waiting for the host to hang up, would each cost a command hook a third of a millisecond.
    const callback = (size: number, chunk: Uint8Array): boolean => {
      answer = Buffer.concat([answer, chunk.subarray(0, size)]);
      const [, length = ''] = answer.toString('latin1', 0, bodyAt()).split('content-length:');
      if (answer.length === bodyAt() + parseInt(length)) finish();
      return true;
    };
    connect({ path: socket, onread: { buffer: Buffer.allocUnsafe(65_536), callback } })
      .on('error', reject)
      .on('end', finish)
      .write(Buffer.concat([Buffer.from(head), body]));
  });
}
