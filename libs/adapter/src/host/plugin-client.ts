// For a plugin that runs inside an agent with Node's modules at hand. It is bundled into that plugin.
import { execFile } from 'node:child_process';
import { writeSync } from 'node:fs';
import type { Reaction } from '../conversation/reaction';
import { within } from '@economizer/network/deadline';
import { isDisabled } from '../disabled';
import { stoppedExitCode } from '../exit-code';
import { numberIn } from '../options';
import { runSocket } from './address';
import type { StatusAnswer } from '../status/messages';
import { relay } from './relay';

/** For a host that has hung. A healthy one answers a tool call at once, and a start within the policy's deadline. */
const timeoutMs = { opening: 8_000, other: 1_000 };

export interface PluginAnswer extends Reaction, StatusAnswer {
  /** In answer to a prompt: whether to keep a status line. */
  showsStatus?: boolean;
  /** The levers whose messages the plugin is to send, as `LEVER.EVENT`. */
  levers?: string[];
  /** Those of them that choose the effort. */
  effortLevers?: string[];
  /** Those of them that a flag has put in force already. */
  setAtLaunch?: string[];
  /** The plugin is to have the agent compact, and then to tell the person this. */
  notice?: string;
  /** Where the background host listens. */
  socket?: string;
  /** The tools whose definitions the plugin is to remove. */
  masks?: string[];
}

/** Never throws: where there is no host, the answer is empty. Only a message that `opens` starts one. */
export type Ask<Answer> = (event: string, message: object, opens?: boolean) => Promise<Partial<Answer>>;

/** Ends a headless run before its first request. */
function refuse(reason: string): never {
  writeSync(2, `economizer: ${reason}\n`);
  process.exit(stoppedExitCode);
}

function throughHook([program = '', ...args]: string[], payload: string): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, (_, stdout) => resolve(stdout))
      .stdin?.on('error', () => undefined)
      .end(payload);
  });
}

/**
 * A plugin's connection to its host. Undefined where the plugin should do nothing: Economizer is off, or the agent has loaded
 * another copy first, as it does when an installed one meets that of `run`. `copy` tells them apart.
 */
export function connectToHost<Answer extends PluginAnswer>(
  agent: string,
  hookArguments: string[],
  copy: string,
): Ask<Answer> | undefined {
  const shared = globalThis as { economizerPlugin?: string };
  if (isDisabled(process.env) || (shared.economizerPlugin ??= copy) !== copy) return undefined;
  const own = runSocket(process.env, agent);
  let socket = own;
  // To give up on a start before the host does would leave its masks and skills recorded, but not applied.
  const openingMs = timeoutMs.opening + (numberIn(process.env, 'ECONOMIZER_DEADLINE_MS') ?? 0);

  async function exchange(event: string, payload: string, opens: boolean): Promise<Partial<Answer>> {
    let text = socket
      ? await relay(socket, { agent, event, payload, env: opens ? process.env : undefined }).catch(() => '')
      : '';
    if (!text && !own && opens) text = await throughHook([...hookArguments, event], payload);
    const answer = JSON.parse(text || '{}') as Partial<Answer>;
    socket = own ?? answer.socket ?? socket;
    return answer;
  }

  return async (event, message, opens = false) => {
    const answering = exchange(event, JSON.stringify(message), opens).catch(() => undefined);
    const ms = opens ? openingMs : event.includes('.') ? timeoutMs.opening : timeoutMs.other;
    const answer: Partial<Answer> = (await within(ms, answering)) ?? {};
    if (answer.capReached) refuse(answer.capReached);
    return answer;
  };
}
