import { ApiClient } from '@economizer/network/api-client';
import { startSession } from '@economizer/contracts/api/dashboard';

const tokenKey = 'economizer.token';
const returnKey = 'economizer.return-to';

export function savedToken(): string | undefined {
  return sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey) ?? undefined;
}

/** A pasted token may be good for years, so it stays in this tab alone. */
export function keepPastedToken(token: string): void {
  sessionStorage.setItem(tokenKey, token);
}

export function forgetToken(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(tokenKey);
}

/** Call before leaving for the identity provider. */
export function rememberPage(): void {
  sessionStorage.setItem(returnKey, location.pathname + location.search);
}

/** Trades the code in a sign-in link for a session, which all tabs share. Gives the reason where that fails. */
export async function followSignInLink(): Promise<string | undefined> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [code, error] = [fragment.get('code'), fragment.get('error')];
  if (code === null && error === null) return undefined;
  history.replaceState(null, '', sessionStorage.getItem(returnKey) ?? location.pathname + location.search);
  sessionStorage.removeItem(returnKey);
  if (code === null) return error ?? undefined;
  try {
    const { token } = await new ApiClient('').call(startSession, { body: { code } });
    forgetToken();
    localStorage.setItem(tokenKey, token);
    return undefined;
  } catch (refusal) {
    return (refusal as Error).message;
  }
}
