import { useFrames } from '../../../../test/harness/frame';
import { until } from '../../../../test/harness/until';
import { ProjectionReader } from './reader';
import { SectionMirror } from './section-mirror';
import { learnedSubject, stateCollection } from './storage';

const learner: any = { name: 'ledger', version: 1 };
const checkpointOf = (section: string) => ({ pass: { version: 1, rebuild: 0 }, published: { pass: '1.0', section } });
const frame = useFrames();

async function mirrorOf(...repos: string[]) {
  const { documents, bus } = frame().platform;
  const store = (repo: string, section: string) =>
    documents.update(stateCollection('ledger'), repo, () => checkpointOf(section));
  for (const repo of repos) await store(repo, `${repo} 1`);
  const mirror = new SectionMirror(learner, new ProjectionReader(documents, bus));
  const onChange = jest.fn();
  await mirror.start(bus, { onChange }, () => undefined);
  const sweep = async () => {
    const handled: unknown[] = [];
    await mirror.sweep(async (_, section) => handled.push(section));
    return handled;
  };
  return { mirror, bus, store, sweep, lists: jest.spyOn(documents, 'list'), tell: onChange.mock.calls[0][0] };
}

it('lists the sections once, and then hands on only those that were announced, or all after a new setting', async () => {
  const { mirror, bus, sweep, lists, tell } = await mirrorOf('a', 'b');
  expect(await sweep()).toEqual(['a 1', 'b 1']);
  tell({ type: 'token-issued' });
  expect(await sweep()).toEqual([]);

  bus.publish(learnedSubject('ledger'), { repo: 'b', checkpoint: checkpointOf('b 2') });
  await until('it is heard', () => mirror.sections.get('b') === 'b 2');
  expect(await sweep()).toEqual(['b 2']);
  tell({ type: 'setting-changed' });
  expect(await sweep()).toEqual(['a 1', 'b 2']);
  expect(lists).toHaveBeenCalledTimes(1);
});

it('tries again after a failure, and in time finds a section whose announcement was lost', async () => {
  const { mirror, store, sweep } = await mirrorOf('a');
  await expect(mirror.sweep(() => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await sweep()).toEqual(['a 1']);

  await store('a', 'a 2');
  const handled = [];
  for (let count = 0; count < 30; count++) handled.push(...(await sweep()));
  expect(handled).toEqual(['a 2']);
});
