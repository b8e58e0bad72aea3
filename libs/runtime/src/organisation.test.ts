import { organisationStream } from '@economizer/contracts/organisation';
import { until } from '../../../test/harness/until';
import { useFrames } from '../../../test/harness/frame';
import { Organisation } from './organisation';

const frame = useFrames();

it("gives an actor's newest valid adapter token, as tokens are issued and revoked", async () => {
  const { platform, streams, background } = frame();
  const organisation = new Organisation(platform.events, streams, platform.bus, background, platform.documents);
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

it('starts from what still matters of 20,000 sign-ins, with the same state, and leaves the audit log whole', async () => {
  const { platform, streams, background } = frame();
  const { events, bus, documents } = platform;
  const started = async () => {
    const organisation = new Organisation(events, streams, bus, background, documents);
    await Promise.all([organisation.refresh(), organisation.refresh()]);
    return organisation;
  };
  const issued = (id: string, expiresAt: number) => ({
    type: 'token-issued',
    hash: id,
    token: { id, expiresAt, grant: { actor: id, roles: ['adapter'], repos: ['*'] } },
  });
  const history = [
    ...['kept', 'revoked', 'revoked-later'].map((id) => issued(id, Number.MAX_SAFE_INTEGER)),
    { type: 'paused', repos: 'example.com/*' },
    ...Array.from({ length: 20_000 }, (_, job) => issued(`job-${job}`, 1)),
    { type: 'token-revoked', id: 'revoked' },
  ];
  await events.append(
    organisationStream,
    history.map((event, index) => ({ seq: index + 1, at: 2, event })),
  );
  const first = await started();
  await until('it has saved a snapshot', async () => (await documents.list('snapshots')).length > 0);
  await first.append({ type: 'token-revoked', id: 'revoked-later' });

  const reads = [jest.spyOn(events, 'read'), jest.spyOn(events, 'pick')];
  const second = await started();
  const read = await Promise.all(reads.flatMap(({ mock }) => mock.results.map(({ value }) => value)));
  expect(read.flat().length).toBeLessThan(30);
  expect(second.state).toEqual(first.state);
  expect(['kept', 'revoked', 'revoked-later'].filter((actor) => second.grantOf(actor))).toEqual(['kept']);
  expect(second.isPaused('example.com/shop')).toBe(true);
  expect(await events.read(organisationStream, 0, 30_000)).toHaveLength(history.length + 1);
});
