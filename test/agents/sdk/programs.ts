import { join } from 'node:path';
import { claude } from '../claude-code/driver';
import { codex } from '../codex/driver';
import type { World } from '../suite/world';

/** Runs the program on the world's agent's SDK, and gives what that has yielded. */
export async function runSdk(world: World, request: object, env?: Record<string, string>) {
  const program = join(__dirname, `${world.driver.program}.mjs`);
  const { stdout, ...exit } = await world.start(process.execPath, [program, JSON.stringify(request)], { env });
  return { ...exit, messages: (stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line)) };
}

export const sdks = [
  {
    name: 'the Claude Agent SDK',
    driver: claude,
    masked: 'Workflow',
    resuming: ([{ session_id }]: any[]) => ({ options: { resume: session_id } }),
  },
  {
    name: 'the Codex SDK',
    driver: codex,
    masked: 'web__run',
    resuming: ([{ thread_id }]: any[]) => ({ resume: thread_id }),
  },
];
