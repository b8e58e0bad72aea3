import fc from 'fast-check';
import { adminGrant } from '@economizer/contracts/access';
import { digestBefore } from '@economizer/contracts/events';
import { request, shell, taskPart } from '../../../../test/harness/batches';
import { close } from './close';
import { sentPart } from './pieces';

const repo = 'github.com/acme/shop';
const grantOf = (actor: string) => ({ actor, roles: ['adapter' as const], repos: ['*'], trusted: false });
const events = [request(1), shell('ls'), request(2), shell('make'), request(4), request(8)];
const piece = (part = {}, grant: any = grantOf('ann')) =>
  sentPart(taskPart({ events, ...part, task: { conversation: 'c', ...(part as any).task } }), grant);
const slice = (from: number, to: number) =>
  piece({ from, events: events.slice(from, to), end: to === events.length ? { reason: 'completed' } : undefined });
const closed = (pieces: any[], overdue = false) => close({ repo, pieces, overdue }).event!.digest;
const inputOf = (digest: any) => digest.turns.reduce((sum, { usage }) => sum + usage.input, 0);

describe('closing a task', () => {
  it('gives one digest however its parts are cut, repeated, overlapped and ordered', () => {
    const cuts = fc.uniqueArray(fc.integer({ min: 1, max: events.length - 1 }));
    const partsOf = (at: number[]) =>
      [0, ...at.toSorted()].map((from, index) => slice(from, at.toSorted()[index] ?? events.length));
    const parts = fc.tuple(cuts, cuts).chain(([one, other]) => {
      const all = [...partsOf(one), ...partsOf(other).slice(1)];
      return fc.shuffledSubarray(all, { minLength: all.length });
    });
    fc.assert(
      fc.property(parts, (pieces) => expect(closed(pieces)).toEqual(closed([piece()]))),
      { seed: 1 },
    );
  });

  it('waits for a missing part, and does without it once overdue', () => {
    const pieces = [slice(0, 2), slice(4, 6)];
    expect(close({ repo, pieces })).toEqual({ settled: false });
    expect(inputOf(closed(pieces, true))).toBe(13);
  });

  it('corrects an abandoned task with old and new values when its end comes after all', () => {
    const known = closed([slice(0, 2)], true);
    const { event } = close({ repo, known, pieces: [slice(0, 2), slice(2, 6)] }) as any;
    expect(known.ending).toBe('abandoned');
    expect(event).toMatchObject({ type: 'task-corrected', digest: { ending: 'completed' }, before: { events: 2 } });
    expect(digestBefore(JSON.parse(JSON.stringify(event)))).toEqual(known);
  });

  it('takes usage from a fuller import, and keeps the arm that live capture recorded, in either order', () => {
    const assignment = { applied: { skills: [] }, arm: 'control', probability: 0.1, policyVersion: 'v' };
    const live = piece({ events: events.slice(0, 3), task: { assignment } });
    const imported = piece({ capture: 'import', task: { source: 'import', mode: 'interactive' } });
    for (const [first, second] of [
      [live, imported],
      [imported, live],
    ]) {
      const known = closed([first]);
      const { event } = close({ repo, known, pieces: [second] }) as any;
      expect(event.digest).toMatchObject({ assignment, source: 'live', mode: 'headless' });
      expect(inputOf(event.digest)).toBe(15);
      expect(digestBefore(JSON.parse(JSON.stringify(event)))).toEqual(known);
      expect(close({ repo, known: event.digest, pieces: [first, second] }).event).toBeUndefined();
    }
  });

  it("lets an admin correct an actor's task, and nobody else", () => {
    const known = closed([piece({ events: [request(1)] })]);
    expect(close({ repo, known, pieces: [piece({ success: false }, grantOf('bob'))] }).event).toBeUndefined();
    expect(close({ repo, known, pieces: [piece({}, adminGrant)] }).event!.digest).toMatchObject({
      events: 6,
      actor: { id: 'ann' },
    });
  });

  it('takes the newest verdict of a token that covers the repository', () => {
    const outcomes = [
      { success: true, repos: ['*'], at: 1 },
      { success: false, repos: ['github.com/acme/*'], at: 2 },
      { success: true, repos: ['github.com/other/*'], at: 3 },
    ];
    expect(closed([...outcomes, piece({ success: true })]).outcome).toEqual({ success: false, source: 'reported' });
  });

  it('keeps a reported outcome when the task is sent again without one', () => {
    expect(close({ repo, known: closed([piece({ success: false })]), pieces: [piece()] }).event).toBeUndefined();
  });
});
