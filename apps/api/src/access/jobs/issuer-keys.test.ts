import { jwtVerify } from 'jose';
import { newSigner, startIssuer } from '../../../../../test/access/issuer';
import { IssuerKeys } from './issuer-keys';

let issuer: Awaited<ReturnType<typeof startIssuer>>;
beforeEach(async () => (issuer = await startIssuer()));
afterEach(() => issuer.stop());
afterEach(() => jest.restoreAllMocks());

it('fetches once for any number of tokens with unknown keys', async () => {
  const keys = new IssuerKeys(issuer.url, () => undefined);
  const token = await (await newSigner()).sign({});
  jest.spyOn(Date, 'now').mockReturnValue(Date.now());
  for (let tries = 0; tries < 20; tries++)
    await expect(jwtVerify(token, keys.find)).rejects.toThrow('no applicable key');
  expect(issuer.state.requests).toEqual(['/.well-known/openid-configuration', '/keys']);
});

it('keeps its keys when a refresh fails, and answers 503 while it has none', async () => {
  const [holding, empty] = [1, 2].map(() => new IssuerKeys(issuer.url, () => undefined));
  const token = await issuer.sign({ sub: 'job' });
  await holding.refresh();
  issuer.state.isDown = true;
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
  await expect(holding.refresh()).rejects.toThrow('answered 503');
  expect((await jwtVerify(token, holding.find)).payload.sub).toBe('job');
  await expect(jwtVerify(token, empty.find)).rejects.toMatchObject({ status: 503 });
});
