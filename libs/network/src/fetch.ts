import { proxyFor } from './proxy';

let isInPlace = false;

async function dispatchThroughProxies(): Promise<void> {
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = await import('undici');
  const factory = (origin: string | URL, options: object): InstanceType<typeof Pool | typeof ProxyAgent> => {
    const proxy = proxyFor(origin);
    // Proxies often allow tunnels only to port 443, so plain http goes without one.
    return proxy ? new ProxyAgent({ uri: proxy.href, proxyTunnel: false }) : new Pool(origin, options);
  };
  setGlobalDispatcher(new Agent({ factory }));
}

/** Has this process's `fetch`, and so every library on it, use the environment's proxy. Nothing loads until it is called. */
export function fetchThroughProxies(): void {
  if (isInPlace || !Object.keys(process.env).some((name) => /^(https?|all)_proxy$/i.test(name))) return;
  isInPlace = true;
  const direct = globalThis.fetch;
  let ready: Promise<void> | undefined;
  globalThis.fetch = (...args) => (ready ??= dispatchThroughProxies()).then(() => direct(...args));
}
