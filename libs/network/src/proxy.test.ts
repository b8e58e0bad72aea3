import { proxyFor } from './proxy';

const HTTPS_PROXY = 'http://proxy.test:3128';
const via = (url: string, env: object) => proxyFor(url, { HTTPS_PROXY, ...env })?.origin;

it.each([
  ['*', 'https://a.corp.test'],
  ['corp.test', 'https://a.corp.test'],
  ['other.test, .CORP.test', 'https://corp.test'],
  ['*.corp.test:8443', 'https://a.corp.test:8443'],
  ['10.0.0.0/8', 'https://10.1.2.3'],
  ['fd00::1', 'https://[fd00::1]'],
  ['', 'https://localhost:7420'],
  ['', 'https://127.0.0.1'],
  ['', 'http://a.corp.test'],
])('with NO_PROXY=%s goes straight to %s', (NO_PROXY, url) => {
  expect(via(url, { NO_PROXY })).toBeUndefined();
});

it.each(['orp.test', 'corp.test:8443', '10.0.0.0/8', '10.0.0.0/99', ','])('is not exempt by %s', (NO_PROXY) => {
  expect(via('https://a.corp.test', { NO_PROXY })).toBe(HTTPS_PROXY);
});

it('reads the variables as curl does, and keeps a password out of its error', () => {
  const url = 'https://a.corp.test';
  expect(via(url, { https_proxy: ' own.test:8080 ' })).toBe('http://own.test:8080');
  expect(via(url, { HTTPS_PROXY: '', ALL_PROXY: 'http://all.test' })).toBe('http://all.test');
  expect(via(url, { HTTPS_PROXY: 'socks5://proxy.test' })).toBeUndefined();
  expect(() => via(url, { HTTPS_PROXY: 'http://me:secret@:x' })).toThrow(/^HTTPS_PROXY is no http or https address$/);
});
