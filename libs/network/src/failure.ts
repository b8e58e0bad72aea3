import { proxyFor, ProxySettingError } from './proxy';
import { TunnelError } from './request';

export interface Diagnosis {
  detail: string;
  fix: string;
}

const unknownIssuer = /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/;
const exempt = 'If the server needs no proxy, add its host to NO_PROXY.';

function ofProxyAnswer(url: string, proxy: URL, status: number): Diagnosis {
  const at = `The proxy ${proxy.host}`;
  if (status === 407)
    return { detail: `${at} wants a user name and password.`, fix: 'Name it as http://USER:PASSWORD@HOST:PORT.' };
  return status >= 500
    ? {
        detail: `${at} gets no answer from ${url} (${status}).`,
        fix: `Check ECONOMIZER_URL, and that the server runs. ${exempt}`,
      }
    : { detail: `${at} refuses to connect to ${url} (${status}).`, fix: `Have that address allowed. ${exempt}` };
}

/** For an answer that is not the server's own. Without TLS there is no tunnel, and the proxy answers in its place. */
export function diagnoseAnswer(url: string, status: number): Diagnosis | undefined {
  const proxy = /^http:/i.test(url) && status >= 400 && proxyFor(url);
  return proxy ? ofProxyAnswer(url, proxy, status) : undefined;
}

/** Why a request to an Economizer server failed: the proxy, the certificate, the network or the server. */
export function diagnose(url: string, error: NodeJS.ErrnoException): Diagnosis {
  const { code, message } = error;
  const cause = message.trim() || (code ?? '');
  const dead = `No Economizer server answers at ${url}.`;
  if (!URL.canParse(url)) return { detail: dead, fix: 'Correct ECONOMIZER_URL.' };
  if (error instanceof ProxySettingError)
    return { detail: `${cause}.`, fix: 'Correct it, as in http://proxy.example.com:3128.' };
  if (unknownIssuer.test(code ?? '')) {
    return {
      detail: `The certificate shown for ${url} is from a CA that Node does not know (${cause}).`,
      fix: "Set NODE_EXTRA_CA_CERTS to a PEM file with your organisation's CA.",
    };
  }
  if (/CERT|SSL|EPROTO/.test(code ?? ''))
    return {
      detail: `No secure connection to ${url} can be made (${cause}).`,
      fix: "Check ECONOMIZER_URL, and the server's certificate.",
    };

  const proxy = proxyFor(url);
  if (proxy && error instanceof TunnelError) return ofProxyAnswer(url, proxy, error.status);
  if (proxy)
    return {
      detail: `No answer comes through the proxy ${proxy.host} (${cause}).`,
      fix: `Check the proxy's address. ${exempt}`,
    };
  if (code === 'ECONNREFUSED')
    return { detail: dead, fix: 'Start one with `economizer serve`, or set ECONOMIZER_URL.' };
  return {
    detail: `${dead} The connection failed: ${cause}.`,
    fix: 'Check ECONOMIZER_URL. If this network needs an HTTP proxy, set HTTPS_PROXY.',
  };
}
