import { eventKeys } from '@economizer/contracts/events';
import { Alerts } from '@economizer/runtime/alerts';
import { Organisation } from '@economizer/runtime/organisation';
import { versionCollection } from '@economizer/platform/streams/collections';
import { useFrames } from '../../../../test/harness/frame';
import { until } from '../../../../test/harness/until';
import { Versions } from '../policy/versions';
import { Erasures, unfinishedCollection } from './erasures';

const repo = 'example.com/acme/shop';
const frame = useFrames();
const task = (type: string): any => ({
  event: { type, digest: 'secret' },
  key: eventKeys.task('one'),
  actor: 'leaver',
});
const patch = { type: 'task-patched', base: 1, set: { workload: 'secret' }, lists: {}, removed: [] };

function replica(learners = { learned: () => Promise.resolve(Infinity) }) {
  const { platform, streams, config, background, stop } = frame();
  const organisation = new Organisation(platform.events, streams, platform.bus, background, platform.documents);
  const versions = new Versions(platform.documents, background);
  const books: any = { removeOutdatedSummaries: () => Promise.resolve() };
  const alerts = new Alerts(platform.documents, platform.bus);
  const erasures = new Erasures(
    platform,
    streams,
    organisation,
    versions,
    learners as any,
    books,
    alerts,
    config,
    background,
  );
  erasures.onModuleInit();
  const types = async () => (await platform.events.read(repo, 0, 99)).map(({ event }) => event.type);
  const ended = () =>
    until('it ends', async () => (await platform.documents.list(unfinishedCollection)).length === 0, 20_000);
  return { events: platform.events, documents: platform.documents, streams, erasures, types, ended, stop };
}

describe.each([{ actor: 'leaver' }, { repo }])('erasing %j', (erasure) => {
  it('is finished by another replica when its own dies after blanking', async () => {
    const dying = replica();
    await dying.streams.append(repo, [task('task-closed')]);
    await dying.stop();
    jest.spyOn(dying.streams, 'requestRebuild').mockRejectedValue(new Error('killed'));
    await expect(dying.erasures.erase(erasure, 'admin')).rejects.toThrow('killed');

    const other = replica();
    await other.ended();
    expect(await other.types()).toEqual(['erased', 'rebuild-requested']);
  });

  it('leaves no correction by a recorder that read the task just before it was blanked, however often', async () => {
    const { events, streams, erasures, types } = replica();
    await streams.append(repo, [task('task-closed')]);
    const blank = events.blank.bind(events);
    let races = 3;
    jest.spyOn(events, 'blank').mockImplementation(async (which) => {
      const changed = await blank(which);
      if (races-- > 0) await streams.append(repo, [{ ...task('task-patched'), event: patch }]);
      return changed;
    });
    await erasures.erase(erasure, 'admin');
    expect(new Set(await types())).toEqual(new Set(['erased', 'rebuild-requested']));
    expect((await types()).at(-1)).toBe('rebuild-requested');
  });
});

it('forgets a version that was served while the learners were behind, and erases no newer task', async () => {
  let position = 0;
  const { documents, streams, erasures, types, ended } = replica({ learned: () => Promise.resolve(position) });
  await streams.append(repo, [task('task-closed')]);
  await erasures.erase({ repo }, 'admin');
  await documents.put(versionCollection, { key: `${repo}\nheadless\ncodex`, revision: 1, value: ['secret'] });
  position = await streams.append(repo, [{ ...task('task-closed'), key: eventKeys.task('two') }]);
  await ended();
  expect(await documents.list(versionCollection)).toEqual([]);
  expect(await types()).toEqual(['erased', 'rebuild-requested', 'task-closed']);
});
