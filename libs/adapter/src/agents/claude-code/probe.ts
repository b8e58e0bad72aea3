import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fields, text } from '@economizer/traces/fields';
import { writeWhole } from '../../files';
import { hostVariable, socketFolder, socketIn } from '../../host/address';
import { hookServer } from '../../host/server';
import { withoutLaunchers } from '../../install/launcher';
import type { Env } from '../../options';
import { commandEvent } from './command-hooks';
import type { Answer, Reach } from './messages';
import { pluginFiles } from './plugin-files';
import { type PluginAccess, pluginFolder, reachOfMod } from './reach';

const timeoutMs = 30_000;
/** With no input, this starts a session and ends it before any prompt. */
const emptySession = ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose'];

/**
 * Starts Claude Code with the plugin, and sees which of its parts run. The machine's policy holds, however it is
 * delivered. The person's folder is left out, and with it their login, hooks and servers. Undefined if it does not start.
 */
export async function probeReach(env: Env, expected: PluginAccess): Promise<Reach | undefined> {
  const folder = mkdtempSync(`${socketFolder(env)}/probe-`);
  const socket = socketIn(folder);
  const own = {
    ...withoutLaunchers(env),
    CLAUDE_CONFIG_DIR: folder,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ECONOMIZER_DISABLE: undefined,
    [hostVariable]: `claude-code ${socket}`,
  };
  let reach: Reach = 'none';
  const server = hookServer((_, { event, payload }): Promise<Answer> => {
    if (event === 'Open') reach = reachOfMod(fields(payload.policy), text(payload.root) ?? '', env);
    // With no prompt, the command hooks run even beside a working mod, so they count only if the mod has not reported.
    if (commandEvent(event) && reach === 'none') reach = 'hooks';
    return Promise.resolve({ reach });
  });
  try {
    const files = expected.isRolledOut ? [] : pluginFiles(expected.reach);
    for (const [name, content] of files) writeWhole(join(pluginFolder(own), name), content);
    await once(server.listen(socket), 'listening');
    const claude = spawn('claude', emptySession, {
      cwd: folder,
      env: own,
      stdio: 'ignore',
      signal: AbortSignal.timeout(timeoutMs),
    });
    await once(claude, 'exit').catch(() => undefined);
    // A wrapper may have started it on another folder, which lacks the plugin, or not at all.
    return claude.exitCode === 0 && existsSync(join(folder, '.claude.json')) ? reach : undefined;
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
