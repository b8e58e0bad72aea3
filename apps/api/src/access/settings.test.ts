import { Config } from '@economizer/platform/service/config';
import { AccessSettings } from './settings';

const read = (env: Record<string, string>) =>
  new AccessSettings(
    new Config(Object.fromEntries(Object.entries(env).map(([name, value]) => [`ECONOMIZER_${name}`, value]))),
  ).values;
const jobs = (rule: object) => ({ OIDC_JOBS: JSON.stringify([{ kind: 'github', audience: 'a', ...rule }]) });
const people = { PUBLIC_URL: 'https://E.example/', OIDC_ISSUER: 'https://id.example', OIDC_CLIENT_ID: 'e' };

it('reads settings as people write them', () => {
  expect(read({ ...people, OIDC_ROLES: ' Adapter, viewer\r\n', OIDC_GROUPS: '' })).toMatchObject({
    ECONOMIZER_PUBLIC_URL: 'https://e.example',
    ECONOMIZER_OIDC_ROLES: ['adapter', 'viewer'],
  });
});

it.each([
  [jobs({ repos: ['*'] }), 'the owner in full'],
  [jobs({ repos: ['github.com/acme*'] }), 'the owner in full'],
  [jobs({ kind: 'gitlab', repos: ['gitlab.com/*/shop'] }), 'the owner in full'],
  [jobs({ repos: ['github.com/acme/*'], audience: undefined }), 'needs ECONOMIZER_PUBLIC_URL'],
  [jobs({ repos: ['*'], issuer: 'http://git.example.com' }), 'issuer: must use https'],
  [jobs({ repos: ['github.com/acme/*'], trust: true }), '"trust"'],
  [{ OIDC_JOBS: 'github' }, 'ECONOMIZER_OIDC_JOBS: must be a list in JSON'],
  [people, 'Nobody could sign in'],
  [{ ...people, OIDC_CLIENT_ID: '' }, 'Sign-in needs all of'],
  [{ PUBLIC_URL: 'https://example.com/economizer' }, 'must have no path'],
])('refuses %j', (env, message) => expect(() => read(env)).toThrow(message));
