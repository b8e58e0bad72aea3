import { adminGrant } from '@economizer/contracts/access';
import { taskIdOf } from '@economizer/contracts/hash';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { request, taskPart } from '../../../../test/harness/batches';
import { useFrames } from '../../../../test/harness/frame';
import { Adoption } from '../adoption/adoption';
import { PriceAdoption } from '../adoption/prices';
import { SharedSkillAdoption } from '../adoption/shared-skills';
import { recordOfOutcome } from './pieces';
import { Overlaps } from '../telemetry/overlaps';
import { Recording } from './recording';

const repo = 'example.com/acme/shop';
const frame = useFrames();

function recorder() {
  const { platform, streams, background } = frame();
  const { events, traces, bus } = platform;
  const organisation = new Organisation(events, streams, bus, background);
  const adoption = new Adoption(
    new SharedSkillAdoption(events, bus),
    new PriceAdoption(events, streams, organisation, new ProjectionReader(platform.documents, bus), background),
    events,
    streams,
    organisation,
    bus,
    background,
  );
  const overlaps = new Overlaps(events, platform.documents);
  const recording = new Recording(events, traces, adoption, organisation, overlaps, background);
  return { events, traces, streams, recording };
}

it("reads a closed task's pieces once when it is sent again fuller, however many batches that takes", async () => {
  const { events, traces, recording } = recorder();
  const { end, ...first } = taskPart({ events: [request()] });
  const send = (part) => recording.record(repo, [{ parts: [{ ...first, ...part }], grant: adminGrant }]);
  await send({ end });

  const reads = jest.spyOn(traces, 'of');
  for (let from = 0; from < 10; from++) await send({ capture: 'fuller', from, ...(from === 9 && { end }) });
  const [last] = await events.read(repo, (await events.head(repo)) - 1, 1);
  expect(last.event).toMatchObject({ type: 'task-corrected', digest: { turnCount: 10 } });
  expect(reads).toHaveBeenCalledTimes(1);
});

it('applies a burst of outcomes and their retries in one write, each once', async () => {
  const { events, traces, streams, recording } = recorder();
  const parts = Array.from({ length: 30 }, () => taskPart());
  const tasks = parts.map(({ task }) => taskIdOf(task));
  await recording.record(repo, [{ parts, grant: adminGrant }]);
  await traces.put(tasks.map((task) => recordOfOutcome(task, 'ci', { success: false, repos: ['*'], at: 1 })));

  const [head, turns] = [await events.head(repo), jest.spyOn(streams, 'update')];
  await Promise.all([...tasks, ...tasks].map((task) => recording.review(task, false)));
  const added = (await events.read(repo, head, 99)).map(
    ({ event }) => event.type === 'task-corrected' && event.digest.id,
  );
  expect([added, turns.mock.calls.length]).toEqual([tasks, 1]);
});
