import type { Env } from '../options';
import { hostVariable, portableEnv } from './address';

/** Starts the background host. If one is running already, the new one passes on its wish to send the spool, and ends. */
export async function spawnDaemon(env: Env): Promise<void> {
  const { spawn } = await import('node:child_process');
  // A command hook sets the certificates aside.
  const own = {
    ...portableEnv(env),
    NODE_EXTRA_CA_CERTS: env.ECONOMIZER_CA_CERTS ?? env.NODE_EXTRA_CA_CERTS,
    [hostVariable]: undefined,
  };
  spawn(process.execPath, [require.resolve('#dist/daemon.js')], { cwd: '/', detached: true, stdio: 'ignore', env: own })
    .on('error', () => undefined)
    .unref();
}
