import { adminGrant } from '@economizer/contracts/access';
import { taskIdOf } from '@economizer/contracts/hash';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { digestOf } from '@economizer/traces/digest/digest';
import { request, shell, taskPart } from '../../../../test/harness/batches';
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
  const organisation = new Organisation(events, streams, bus, background, platform.documents);
  const adoption = new Adoption(
    new SharedSkillAdoption(events, bus),
    new PriceAdoption(events, streams, organisation, new ProjectionReader(platform.documents, bus), background, bus),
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

describe('a long task that goes on after its end', () => {
  const turns = (from: number, count: number) =>
    Array.from({ length: count }, (_, at) => [request(from + at), shell(`cat file${from + at}`)]).flat();
  // More steps than a digest keeps, so each late part also pushes old ones out.
  const first = taskPart({ events: turns(0, 700) });
  const late = Array.from({ length: 10 }, (_, at) => ({
    ...first,
    from: 1_400 + 4 * at,
    events: turns(700 + 2 * at, 2),
  }));
  const task = taskIdOf(first.task);

  async function recorded() {
    const made = recorder();
    const send = (part) => made.recording.record(repo, [{ parts: [part], grant: adminGrant }]);
    const { head } = (await send(first))(undefined as any);
    for (const part of late) await send(part);
    return { ...made, send, head };
  }

  it('stores about the size of each late part and verdict, and reads as if it had come whole', async () => {
    const { events, traces, recording, head } = await recorded();
    await traces.put([recordOfOutcome(task, 'ci', { success: false, repos: ['*'], at: 1 })]);
    await recording.review(task, false);

    const sizes = (await events.readStored(repo, head, 99)).map(({ event }) => JSON.stringify(event).length);
    expect(sizes).toHaveLength(late.length + 1);
    expect(Math.max(...sizes)).toBeLessThan(2 * JSON.stringify(late[0]).length);
    expect(sizes.at(-1)).toBeLessThan(200);
    const [{ event }] = (await events.latest([`task:${task}`])).values() as any;
    expect(event.digest).toEqual(digestOf({ ...first, events: turns(0, 720), success: false }, event.digest.actor));
  });

  it('refuses the part that would take its digest past what can be stored', async () => {
    const { events, send } = await recorded();
    // Turns of different models cannot be summed.
    const wide = (from: number) => ({
      ...first,
      from,
      events: Array.from({ length: 30_000 }, (_, at) => ({ ...request(0), model: `${from + at}`.padEnd(200, 'm') })),
    });
    await send(wide(1_440));
    const head = await events.head(repo);
    await expect(send(wide(31_440))).rejects.toThrow(/could not be digested.*at most 16000000 bytes/);
    expect(await events.head(repo)).toBe(head);
  });

  it('is not digested again when its parts are sent again, unless one has changed', async () => {
    const { events, traces, send, head } = await recorded();
    const reads = jest.spyOn(traces, 'of');
    for (const part of late) await send(part);
    expect([reads.mock.calls.length, await events.head(repo), await traces.idle(Infinity, 9)]).toEqual([
      0,
      head + 10,
      [],
    ]);

    await send({ ...late.at(-1), success: false });
    expect((await events.read(repo, head + 10, 9)).map(({ event }) => event)).toMatchObject([
      { digest: { outcome: { success: false } } },
    ]);
  });
});
