import { request, shell } from '../../../../test/harness/batches';
import { Trace } from './trace';

it('keeps a redirect that hooks gave before the transcript showed its task, and places it after its call', () => {
  const sent: any[] = [];
  const setup: any = { audience: { repo: 'r', agent: 'copilot', mode: 'headless' }, pin: { tasks: 0 } };
  const trace = new Trace('c', setup, { add: (batch) => sent.push(batch) } as any, () => undefined);
  trace.intervene({ type: 'intervention', action: 'redirect', applied: true, reason: 'A loop.' }, 1);
  trace.begin(0, {});
  for (const event of [request(), shell('ls'), request()]) trace.add(event);
  trace.send(false);
  expect(sent[0].parts[0].events.map(({ type }) => type)).toEqual(['request', 'call', 'intervention', 'request']);
});
