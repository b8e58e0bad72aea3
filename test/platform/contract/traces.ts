import type { RawRecord } from '@economizer/platform/ports';
import { awkwardNames, type PlatformUnderTest, range } from './samples';

function part(task: string, id: string, more: Partial<RawRecord> = {}): RawRecord {
  return { task, id, repo: 'repo', actor: 'ann', at: 5_000, final: false, open: false, body: `["${id}"]`, ...more };
}

function verdict(task: string): RawRecord {
  return { task, id: 'verdict', actor: 'ci', at: 5_000, final: true, open: false, body: 'true' };
}

export function traceStoreContract(platform: PlatformUnderTest) {
  const traces = () => platform().traces;
  const idsOf = async (task: string) => (await traces().of(task)).map(({ id }) => id).sort();

  it('replaces a record that is put again, also within one call', async () => {
    await traces().put([part('again', 'a', { final: true }), verdict('again')]);
    const last = part('again', 'a', { body: 'last', at: 6_000 });
    await traces().put([part('again', 'a', { body: 'second' }), part('again', 'b'), last]);
    const records = (await traces().of('again')).sort((one, other) => one.id.localeCompare(other.id));
    expect(records).toEqual([last, part('again', 'b'), verdict('again')]);
  });

  it('gives each of many concurrent callers its own records', async () => {
    const tasks = [...awkwardNames, ...range(600).map((n) => `many-${n}`)];
    await Promise.all(
      tasks.map(async (task) => {
        await traces().put([part(task, '$start'), part(task, 'end', { final: true })]);
        expect(await traces().finals([task, task, 'unknown'])).toEqual([{ task, id: 'end' }]);
        expect(await idsOf(task)).toEqual(['$start', 'end']);
      }),
    );
  });

  it('lists a task as idle by its newest open record, until it is settled', async () => {
    const open = (task: string, id: string, at: number) => part(task, id, { open: true, at });
    await traces().put([open('idle', 'a', 10), open('idle', 'b', 20), open('busy', 'a', 10), open('busy', 'b', 90)]);
    expect(await traces().idle(50, 10)).toEqual(['idle']);
    expect(await traces().idle(100, 1)).toHaveLength(1);
    await traces().settle('idle', ['a']);
    expect(await traces().idle(50, 10)).toEqual(['idle']);
    await Promise.all([traces().settle('idle', ['b', 'unknown']), traces().settle('busy', ['a', 'b'])]);
    expect(await traces().idle(100, 10)).toEqual([]);
  });

  it('tells which records are stored as they are, and settled', async () => {
    await traces().put([part('sent', 'same'), part('sent', 'open', { open: true }), part('sent', 'changed')]);
    const again = ['same', 'open', 'new'].map((id) => part('sent', id, { open: true, at: 9_000 }));
    expect(await traces().settledAmong([...again, part('sent', 'changed', { body: '' })])).toEqual([again[0]]);
  });

  it('gives a request to one task for good, whoever claims it at once', async () => {
    const claims = ['a', 'b', 'c'].map((task) => ({ request: 'contested', task }));
    const claimAll = async () => (await Promise.all(claims.map((claim) => traces().claim([claim, claim])))).flat();
    const lost = await claimAll();
    expect(new Set(lost).size).toBe(2);
    expect(await claimAll()).toEqual(lost);
  });

  it("gives a fork the requests that are not its parent's, and the parent those that it adds later", async () => {
    const claim = async (task: string, ...requests: string[]) =>
      (await traces().claim(requests.map((request) => ({ request, task })))).map(({ request }) => request);
    expect(await claim('parent', 'r1', 'r2')).toEqual([]);
    expect(await claim('fork', 'r1', 'r2', 'r3')).toEqual(['r1', 'r2']);
    expect(await claim('parent', 'r2', 'r3', 'r4')).toEqual(['r3']);
    expect(await claim('fork', 'r3', 'r4')).toEqual(['r4']);
  });

  it('expires old records, except open ones', async () => {
    await traces().put([
      part('aged', 'old', { at: 999 }),
      part('aged', 'open', { at: 999, open: true }),
      part('aged', 'young', { at: 1_000 }),
    ]);
    await traces().expire(1_000);
    expect(await idsOf('aged')).toEqual(['open', 'young']);
  });

  it('erases a repository with the verdicts on its tasks, and an actor', async () => {
    await traces().put([part('erased', 'a', { repo: 'gone', open: true }), verdict('erased')]);
    await traces().put([part('kept', 'a'), part('kept', 'b', { actor: 'left' }), verdict('kept')]);
    await traces().erase({ repo: 'gone' });
    await traces().erase({ actor: 'left' });
    expect([await idsOf('erased'), await idsOf('kept')]).toEqual([[], ['a', 'verdict']]);
    expect(await traces().idle(9_000, 10)).not.toContain('erased');
  });
}
