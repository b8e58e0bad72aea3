import { type ApiClient, ApiError } from '@economizer/network/api-client';
import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { connect } from '../server/connect';

/** It works once, and holds no token. */
export async function signInLink(api: ApiClient): Promise<string> {
  const { code } = await api.call(createSignInCode, {});
  return api.url + signInPath(code);
}

/** Only where a person is at the terminal. The link has been printed too, for a machine with no browser. */
export async function openInBrowser(link: string): Promise<void> {
  if (process.stdout.isTTY) await (await import('open')).default(link).catch(() => undefined);
}

export async function dashboard({ open }: { open: boolean }): Promise<void> {
  const api = connect();
  const link = await signInLink(api).catch((error: unknown) => {
    // Others than admins sign in on the page.
    if (error instanceof ApiError && (error.status === 401 || error.status === 403)) return api.url;
    throw error;
  });
  process.stdout.write(`${link}\n`);
  if (open) await openInBrowser(link);
}
