// The real oidc-provider library as a company's provider. Its accounts are read from a file at each sign-in.
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import Provider from 'oidc-provider';

const [, , issuer, callback, accountsFile] = process.argv;
const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

const provider = new Provider(issuer, {
  clients: [{ client_id: 'economizer', client_secret: 'client-secret', redirect_uris: [callback] }],
  claims: { email: ['email'], profile: ['preferred_username', 'groups'] },
  cookies: { keys: ['cookie-key'] },
  jwks: { keys: [key] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, ...JSON.parse(readFileSync(accountsFile, 'utf8'))[sub] }),
  }),
});

// Its pages would load a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === 'string') context.body = context.body.replace(/@import url\(.*?\);/g, '');
});
provider.listen(Number(new URL(issuer).port), '127.0.0.1', () => process.stdout.write('listening\n'));
