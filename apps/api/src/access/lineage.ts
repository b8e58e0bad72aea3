import type { Issuer, Token } from '@economizer/contracts/organisation';
import type { Holder } from './secrets';

export const browserPrefix = 'session-';
export const terminalPrefix = 'login-';

/** The issuers of whatever this holder issues. The whole line is kept, since a token in its middle may be long gone. */
export function lineageOf({ id, grant, issuers = [] }: Holder): Issuer[] {
  return [{ id, actor: grant.actor }, ...issuers];
}

/** Whether a token came from the named token or actor, at any remove. `since` is a day or a time in ISO 8601. */
export function cameFrom({ issuers = [], issuedAt }: Token, name: string, since?: string): boolean {
  const isRecent = since === undefined || issuedAt >= Date.parse(since);
  return isRecent && issuers.some(({ id, actor }) => id === name.toLowerCase() || actor === name);
}

/** The chosen tokens and the browser sessions that they began, which are only their stand-ins. `tokens` are oldest first. */
export function withBrowsers(tokens: readonly Token[], isChosen: (token: Token) => boolean): Token[] {
  const chosen = new Map<string | undefined, Token>();
  for (const token of tokens) {
    const standsIn = token.id.startsWith(browserPrefix) && chosen.has(token.issuers?.[0]?.id);
    if (standsIn || isChosen(token)) chosen.set(token.id, token);
  }
  return [...chosen.values()];
}
