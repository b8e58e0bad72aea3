import { request, shell } from '../../../../test/harness/batches';
import { Trace } from './trace';

const redirect = { type: 'intervention', action: 'redirect', applied: true, reason: 'A loop.' } as const;
const stop = { ...redirect, action: 'stop' } as const;

function newTrace() {
  const parts: any[] = [];
  const setup: any = {
    audience: { repo: 'r', agent: 'copilot', mode: 'headless' },
    pin: { tasks: 0 },
    service: { options: {} },
  };
  const holds: (number | 'released')[] = [];
  const outbox: any = {
    hold: (batch, _, ms) => (parts.push(...batch.parts), holds.push(ms)),
    release: () => holds.push('released'),
  };
  const trace = new Trace('c', setup, outbox, () => undefined);
  const show = (at: number) => [request(), shell('ls'), request()].forEach((event) => trace.add({ ...event, at }));
  const tasks = () => {
    trace.current!.end();
    trace.send(false);
    return parts.map(
      ({ events, end }) => `${events.map((each) => each.subagent ?? each.type).join(' ')}: ${end.reason}`,
    );
  };
  return { trace, show, tasks, holds };
}

it('keeps a redirect that hooks gave before the transcript showed its task, and places it after its call', () => {
  const { trace, show, tasks } = newTrace();
  trace.place(redirect, 1);
  trace.begin(0, {});
  show(1);
  expect(tasks()).toEqual(['request call intervention request: completed']);
});

it('books a stop to its own task while the transcript is still showing the one before', () => {
  const { trace, show, tasks } = newTrace();
  trace.begin(0, {});
  trace.expect();
  trace.place(stop, 1);
  show(1);
  trace.begin(1, {});
  show(Date.now() + 1);
  expect(tasks()).toEqual(['request call request: completed', 'request call intervention request: stopped']);
});

it('books a redirect to the running task where the prompt before it began none', () => {
  const { trace, show, tasks } = newTrace();
  trace.begin(0, {});
  trace.expect();
  trace.place(redirect, 1);
  show(Date.now() + 1);
  trace.begin(1, {});
  show(Date.now() + 2);
  expect(tasks()).toEqual(['request call intervention request: completed', 'request call request: completed']);
});

it('puts a request beside the task at its end, where it comes between no turn and its calls', () => {
  const { trace, show, tasks } = newTrace();
  trace.begin(0, {});
  trace.place({ ...request(), subagent: 'title' }, Infinity);
  show(1);
  expect(tasks()).toEqual(['request call request title: completed']);
});

it("holds a running task's parts and those long after its end, but not the end nor what follows close on it", () => {
  const { trace, show, holds } = newTrace();
  const clock = jest.spyOn(Date, 'now');
  const saveAt = (now: number) => (clock.mockReturnValue(now), show(now), trace.save(false));
  trace.begin(0, {});
  saveAt(0);
  trace.end();
  [2_000, 4_000, 20_000].forEach(saveAt);
  trace.close();
  clock.mockRestore();
  expect(holds).toEqual(['released', 30_000, 0, 0, 30_000, 'released']);
});
