import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { scratchFolder } from './scratch';

/** Claims, by the name typed into the provider's form. */
export type Accounts = Record<string, Record<string, unknown>>;

/** An OIDC provider on loopback. `env` makes the service at `publicUrl` its client. */
export async function startProvider(publicUrl: string, accounts: Accounts) {
  const issuer = `http://127.0.0.1:${await freePort()}`;
  const file = join(scratchFolder(), 'accounts.json');
  const setAccounts = (all: Accounts) => writeFileSync(file, JSON.stringify(all));
  setAccounts(accounts);
  const daemon = new Daemon({
    name: 'oidc-provider',
    command: [process.execPath, join(__dirname, 'oidc-provider.mjs'), issuer, `${publicUrl}/v1/sign-in/callback`, file],
    started: /^listening/,
  });
  await daemon.start();
  const env = {
    ECONOMIZER_PUBLIC_URL: publicUrl,
    ECONOMIZER_OIDC_ISSUER: issuer,
    ECONOMIZER_OIDC_CLIENT_ID: 'economizer',
    ECONOMIZER_OIDC_CLIENT_SECRET: 'client-secret',
    ECONOMIZER_OIDC_ROLES: 'adapter,viewer',
  };
  return { issuer, env, setAccounts, stop: () => daemon.stop() };
}
