import { adminGrant } from '@economizer/contracts/access';
import { taskIdOf } from '@economizer/contracts/hash';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { taskPart } from '../../../../test/harness/batches';
import { useFrames } from '../../../../test/harness/frame';
import { Adoption } from '../adoption/adoption';
import { recordOfVerdict } from './pieces';
import { Recording } from './recording';

const repo = 'example.com/acme/shop';
const frame = useFrames();

it('applies a burst of verdicts and their retries in one write, each once', async () => {
  const { platform, streams, chores } = frame();
  const { events, traces, bus } = platform;
  const adoption = new Adoption(events, streams, new Organisation(events, streams, bus, chores), bus, chores);
  const recording = new Recording(events, traces, adoption);
  const parts = Array.from({ length: 30 }, () => taskPart());
  const tasks = parts.map(({ task }) => taskIdOf(task));
  await recording.record(repo, [{ parts, grant: adminGrant }]);
  await traces.put(tasks.map((task) => recordOfVerdict(task, 'ci', { success: false, repos: ['*'], at: 1 })));

  const [head, turns] = [await events.head(repo), jest.spyOn(streams, 'update')];
  await Promise.all([...tasks, ...tasks].map((task) => recording.review(task, false)));
  const added = (await events.read(repo, head, 99)).map(
    ({ event }) => event.type === 'task-corrected' && event.digest.id,
  );
  expect([added, turns.mock.calls.length]).toEqual([tasks, 1]);
});
