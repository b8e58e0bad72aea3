import { Organisation } from '@economizer/runtime/organisation';
import { useFrames } from '../../../../../test/harness/frame';
import { until } from '../../../../../test/harness/until';
import { Names } from './names';

const frame = useFrames();

it('keeps a name only while names are on, and forgets one actor without the next', async () => {
  const { platform, streams, background } = frame();
  const organisation = new Organisation(platform.events, streams, platform.bus, background, platform.documents);
  const names = new Names(platform.documents, organisation, background);
  const turn = (value: boolean) =>
    organisation.append({ type: 'setting-changed', repos: '*', name: 'ledger.showNames', value });
  const shown = async () => [...(await names.of(['p', 'p-1', 'p-2'])).values()];
  names.onModuleInit();

  await names.remember('p-2', 'too early');
  await turn(true);
  await names.remember('p', 'first');
  await names.remember('p-1', 'second');
  await names.forget('p');
  expect(await shown()).toEqual(['second']);

  await turn(false);
  expect(await shown()).toEqual([]);
  await until('it is deleted', async () => (await platform.documents.list('people-names')).length === 0);
});
