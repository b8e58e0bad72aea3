import type { Issuer, Token } from '@economizer/contracts/organisation';
import type { Principal } from './secrets';

export const browserPrefix = 'session-';
export const terminalPrefix = 'login-';

/** The chain of issuers for a token that this principal issues. It is stored whole, since any link may expire. */
export function lineageOf({ id, grant, issuers = [] }: Principal): Issuer[] {
  return [{ id, actor: grant.actor }, ...issuers];
}

/** Whether the named token or actor issued this one, directly or not. `since` is a day or a time in ISO 8601. */
export function cameFrom({ issuers = [], issuedAt }: Token, name: string, since?: string): boolean {
  const isRecent = since === undefined || issuedAt >= Date.parse(since);
  return isRecent && issuers.some(({ id, actor }) => id === name.toLowerCase() || actor === name);
}

/** The chosen tokens, and the browser sessions that were started with them. `tokens` are oldest first. */
export function withBrowsers(tokens: readonly Token[], isChosen: (token: Token) => boolean): Token[] {
  const chosen = new Map<string | undefined, Token>();
  for (const token of tokens) {
    const standsIn = token.id.startsWith(browserPrefix) && chosen.has(token.issuers?.[0]?.id);
    if (standsIn || isChosen(token)) chosen.set(token.id, token);
  }
  return [...chosen.values()];
}
