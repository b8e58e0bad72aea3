import type { Env } from '../options';
import { hostVariable, portableEnv, savedVariables } from './address';

/** Starts the background host. If one is running already, the new one asks it to send the spool, and exits. */
export async function spawnDaemon(env: Env): Promise<void> {
  const { spawn } = await import('node:child_process');
  const restored = Object.entries(savedVariables).map(([name, keeper]) => [name, env[keeper] ?? env[name]] as const);
  const own = { ...portableEnv(env), ...Object.fromEntries(restored), [hostVariable]: undefined };
  spawn(process.execPath, [require.resolve('#dist/daemon.js')], { cwd: '/', detached: true, stdio: 'ignore', env: own })
    .on('error', () => undefined)
    .unref();
}
