import { useFrames } from '../../../test/harness/frame';
import { Organisation } from './organisation';

const frame = useFrames();

it("gives an actor's newest valid adapter token, as tokens are issued and revoked", async () => {
  const { platform, streams, background } = frame();
  const organisation = new Organisation(platform.events, streams, platform.bus, background);
  const issue = (id: string, roles: string[], expiresAt = Date.now() + 3_600_000) => {
    const token = { id, expiresAt, grant: { actor: 'fleet', roles, repos: [id], trusted: false } };
    return organisation.append({ type: 'token-issued', hash: id, token } as any);
  };
  const current = () => organisation.grantOf('fleet')?.repos[0];

  expect(current()).toBeUndefined();
  await issue('first', ['adapter']);
  expect(current()).toBe('first');
  await issue('second', ['adapter']);
  await issue('viewing', ['viewer']);
  await issue('expired', ['adapter'], 1);
  expect(current()).toBe('second');
  await organisation.append({ type: 'token-revoked', id: 'second' });
  expect(current()).toBe('first');
});
