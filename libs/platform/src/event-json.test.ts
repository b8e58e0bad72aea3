import { digestOf } from '@economizer/traces/digest/digest';
import { request, shell, taskPart } from '../../../test/harness/batches';
import { eventOfJson, jsonOfEvent } from './event-json';

const events = [request(), shell('echo "a\nb" \u2028 }}', 'line one\nline two')];
const digest = digestOf(taskPart({ events }), { id: 'fleet', trusted: true });

it.each([
  { type: 'task-closed', digest },
  { type: 'task-corrected', digest, before: { steps: [], turns: digest.turns }, added: ['endedAt'] },
  { type: 'task-closed', digest: { id: digest.id } },
  { type: 'task-closed', digest: { turns: [], steps: [] } },
  { type: 'model-answered', answer: { digest: 'a\nb' } },
])('gives a $type event back whole, and so does any JSON parser', (event) => {
  const json = jsonOfEvent(event);
  expect(JSON.parse(json)).toEqual(event);
  expect(JSON.parse(JSON.stringify(eventOfJson(json)))).toEqual(event);
  expect(eventOfJson(JSON.stringify(event))).toEqual(event);
});

it('parses a list when it is first read, and only once', () => {
  const json = jsonOfEvent({ type: 'task-closed', digest });
  const parse = jest.spyOn(JSON, 'parse');
  const read = (eventOfJson(json) as any).digest;
  expect(read.steps).toBe(read.steps);
  const parsed = parse.mock.calls.map(([text]) => text).join();
  parse.mockRestore();
  expect(read.steps).toEqual(digest.steps);
  expect(parsed).not.toContain('"usage"');
});
