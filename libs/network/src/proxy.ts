import { BlockList, isIP } from 'node:net';
import { isLocal } from './loopback';

export class ProxySettingError extends Error {}

/** In both spellings; as for curl, the lower-case one wins. */
function variable(env: NodeJS.ProcessEnv, ...names: string[]): string | undefined {
  return names
    .flatMap((name) => [env[name], env[name.toUpperCase()]])
    .find((value) => value?.trim())
    ?.trim();
}

/** Whether an entry of `NO_PROXY` covers a host: `*`, a domain with all below it, an address or a range of them. */
function covers(entry: string, host: string, port: string): boolean {
  const [, address = '', bits] = /^([\d.]+)\/(3[0-2]|[12]?\d)$/.exec(entry) ?? [];
  if (isIP(address)) {
    const range = new BlockList();
    range.addSubnet(address, Number(bits));
    return range.check(host);
  }
  const domain = entry.replace(/^\*?\./, '');
  const spellings = [host, `${host}:${port}`, host.replace(/[[\]]/g, '')];
  return entry === '*' || spellings.some((each) => `.${each}`.endsWith(`.${domain}`));
}

/** The proxy for an address, if any. This machine is never reached through one, and a SOCKS proxy is not used. */
export function proxyFor(url: string | URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const { origin, protocol, hostname, port } = new URL(url);
  const given = variable(env, `${protocol.slice(0, -1)}_proxy`, 'all_proxy');
  if (!given || /^socks/i.test(given) || isLocal(origin)) return undefined;
  const exempt =
    variable(env, 'no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (exempt.some((entry) => covers(entry, hostname, port || (protocol === 'https:' ? '443' : '80')))) return undefined;
  const proxy = given.includes('://') ? given : `http://${given}`;
  // The value may hold a password, so the message leaves it out.
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new ProxySettingError(`${protocol.slice(0, -1).toUpperCase()}_PROXY is no http or https address`);
  return new URL(proxy);
}
