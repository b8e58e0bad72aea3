import { isDisabled } from '../disabled';
import { daemonSocket, portableEnv, runSocket } from './address';
import { type Message, relay } from './relay';
import { spawnDaemon } from './spawn-daemon';

const startMs = 2_000;
const pollMs = 10;

/**
 * Takes a hook's message to the host inside `run`, or else to the background host, which it starts if need be. It
 * never throws: where there is no host, the answer is empty.
 */
export async function deliver(sent: Required<Message>): Promise<string> {
  const message = { ...sent, env: portableEnv(sent.env) };
  const { agent, env } = message;
  if (isDisabled(env)) return '';
  try {
    const own = runSocket(env, agent);
    if (own) return await relay(own, message);
    const socket = daemonSocket(env);
    for (let waited = 0; waited < startMs; waited += pollMs) {
      const answer = await relay(socket, message).catch(() => undefined);
      if (answer !== undefined) return answer;
      if (waited === 0) await spawnDaemon(env);
      await new Promise((resolve) => setTimeout(resolve, pollMs));
    }
  } catch {
    // The agent goes on without us.
  }
  return '';
}
