import { hash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  findConnection,
  forgetConnection,
  homeFolder,
  saveConnection,
  savedConnection,
} from '@economizer/adapter/connection';
import { utcTime } from '@economizer/format/time';
import { isLocal } from '@economizer/network/loopback';
import { ApiError } from '@economizer/network/api-client';
import { describeDashboard, endSession } from '@economizer/contracts/api/dashboard';
import { logIn } from '@economizer/contracts/api/sign-in';
import { clientOf } from '../server/client';
import { type JsonOption, report } from '../terminal/report';
import { paint, printable } from '../terminal/text';

const say = (text: string): boolean => process.stderr.write(text);

/** The person carries a code from the browser to here, so nothing need reach this machine and SSH makes no difference. */
export async function login(address: string | undefined, options: JsonOption): Promise<void> {
  const url = address ? serverAt(address) : findConnection().url;
  if (!/^https:/i.test(url) && !isLocal(url))
    throw new Error(`Your token would travel unencrypted to ${url}. Use its https address.`);
  const api = clientOf(url);
  const { signInUrl } = await api.call(describeDashboard, {});
  if (!signInUrl)
    throw new Error(
      `${url} has no OIDC provider. Name your organisation's server, or set ECONOMIZER_TOKEN to a token from its admin.`,
    );
  // Else one server could have a person sign in at another, and collect the code.
  if (serverAt(signInUrl) !== serverAt(url))
    throw new Error(`This server's public address is ${serverAt(signInUrl)}. If you trust it, log in there.`);

  const verifier = randomBytes(32).toString('base64url');
  const link = printable(`${signInUrl}?challenge=${hash('sha256', verifier)}`);
  say(
    `Open this link in a browser, on any machine:\n\n  ${paint('bold', link, process.stderr)}\n\nPaste the code that it shows: `,
  );
  const { token, grant, expiresAt } = await api.call(logIn, { body: { code: await firstLine(), verifier } });

  const [before] = savedConnection('login');
  saveConnection('login', { url, token });
  if (before)
    await clientOf(before.url, before.token)
      .call(endSession, {}, AbortSignal.timeout(5_000))
      .catch(() => undefined);
  if (findConnection().token !== token)
    say('\nAn ECONOMIZER_URL or token variable in this shell overrides the sign-in. Unset it.\n');
  report(options, { url, grant, expiresAt }, () =>
    printable(`Signed in to ${url} as ${grant.actor} (${grant.roles.join(', ')}) until ${utcTime(expiresAt)}.`),
  );
}

export async function logout(options: JsonOption): Promise<void> {
  const [saved] = savedConnection('login');
  if (saved) {
    await clientOf(saved.url, saved.token)
      .call(endSession, {})
      .catch((error: unknown) => {
        // The file stays while the token may still be good, so that a second try can revoke it.
        if (error instanceof ApiError && error.status === 401) return;
        const file = join(homeFolder(), 'login.json');
        throw new Error(`${saved.url} did not revoke the token. Try again, or delete ${file} to leave it valid.`);
      });
    forgetConnection('login');
  }
  report(options, { url: saved?.url ?? null }, ({ url }) =>
    url ? `Signed out of ${url}.` : 'You were not signed in.',
  );
}

function serverAt(address: string): string {
  const text = address.trim();
  const url = URL.parse(text.includes('://') ? text : `${isLocal(`http://${text}`) ? 'http' : 'https'}://${text}`);
  if (!url) throw new Error(`"${address}" is no address. Give one like https://economizer.example.com.`);
  return url.origin;
}

async function firstLine(): Promise<string> {
  const lines = createInterface({ input: process.stdin });
  for await (const line of lines) {
    if (!line.trim()) continue;
    process.stdin.destroy();
    return line.trim();
  }
  throw new Error('No code was given. For a job, set ECONOMIZER_TOKEN or ECONOMIZER_TOKEN_FILE.');
}
