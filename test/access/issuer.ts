import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export async function newSigner() {
  const kid = randomUUID();
  const { privateKey, publicKey } = await generateKeyPair('RS256');
  const sign = (claims: object) => {
    const iat = Math.floor(Date.now() / 1000);
    return new SignJWT({ iat, exp: iat + 300, jti: randomUUID(), ...claims })
      .setProtectedHeader({ alg: 'RS256', kid })
      .sign(privateKey);
  };
  return { sign, jwks: { keys: [{ ...(await exportJWK(publicKey)), kid }] } };
}

/** A CI system's issuer on loopback, with a token request like that of GitHub Actions. */
export async function startIssuer(jobClaims: object = {}) {
  const state = { signer: await newSigner(), isDown: false, requests: [] as string[] };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, url);
    state.requests.push(pathname);
    const send = (json: object) => response.end(JSON.stringify(json));
    if (state.isDown) response.writeHead(503).end();
    else if (pathname === '/.well-known/openid-configuration') send({ issuer: url, jwks_uri: `${url}/keys` });
    else if (pathname === '/keys') send(state.signer.jwks);
    else if (request.headers.authorization !== 'Bearer permit') response.writeHead(401).end();
    else void sign({ ...jobClaims, aud: searchParams.get('audience') }).then((value) => send({ value }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const sign = (claims: object) => state.signer.sign({ iss: url, ...claims });
  return {
    url,
    state,
    sign,
    env: { ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/token?api-version=2.0`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'permit' },
    stop: () => once(server.close(), 'close'),
  };
}
