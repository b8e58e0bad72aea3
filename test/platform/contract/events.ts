import { organisationStream } from '@economizer/contracts/organisation';
import { patchOf } from '@economizer/platform/patches';
import { awkwardNames, awkwardValue, event, type PlatformUnderTest, range } from './samples';

export function eventStoreContract(platform: PlatformUnderTest) {
  const events = () => platform().events;

  it('reads a stream in order, from a position, up to a limit', async () => {
    await events().append(
      'ordered',
      range(300).map((seq) => event(seq)),
    );
    expect(await events().read('ordered', 254, 3)).toEqual([event(255), event(256), event(257)]);
    expect(await events().read('ordered', 0, 1_000)).toHaveLength(300);
    expect(await events().read('ordered', 300, 10)).toEqual([]);
    expect(await Promise.all([events().head('ordered'), events().head('order')])).toEqual([300, 0]);
    expect((await events().heads()).get('ordered')).toBe(300);
  });

  it('reads patches as whole corrections from any position, also on top of a whole one, and not once erased', async () => {
    const [key, digests] = ['task:patched', range(5).map((turnCount) => ({ turnCount, turns: range(turnCount) }))];
    const corrections = range(4).map((n): any => ({
      type: 'task-corrected',
      digest: digests[n],
      before: digests[n - 1],
    }));
    const whole = [{ type: 'task-closed', digest: digests[0] }, ...corrections];
    const recorded = (each: object, at: number) => event(at + 1, { key, event: each });
    // Release 0.2.0 stored each correction whole, as the first is here.
    const stored = whole.map((each, at) => recorded(at < 2 ? each : patchOf(each, at), at));
    await events().append('patched', stored);
    for (const after of [0, 1, 2, 3, 4])
      expect(await events().read('patched', after, 2)).toEqual(whole.map(recorded).slice(after, after + 2));
    expect((await events().latest([key])).get(key)?.event).toEqual(whole.at(-1));
    expect(await events().readStored('patched', 0, 9)).toEqual(stored);

    await events().blankKey('patched', key);
    await events().append('patched', [recorded(patchOf(corrections[0], 5), 5)]);
    expect((await events().latest([key])).get(key)?.event).not.toHaveProperty('digest');
  });

  it('refuses a number that is taken, and stores nothing after it', async () => {
    expect(await events().append('taken', [event(1)])).toBe(true);
    expect(await events().append('taken', [event(1, { actor: 'late' }), event(2)])).toBe(false);
    expect(await events().read('taken', 0, 10)).toEqual([event(1)]);
  });

  it('tells each of many concurrent appends its own result', async () => {
    await Promise.all([1, 2, 5].map((n) => events().append(`side${n}`, [event(1)])));
    const results = await Promise.all(range(6).map((n) => events().append(`side${n}`, [event(1), event(2)])));
    expect(results).toEqual([false, false, true, true, false, true]);
    expect(await Promise.all(range(6).map((n) => events().head(`side${n}`)))).toEqual([1, 1, 2, 2, 1, 2]);
  });

  it('numbers a stream without gaps under racing writers', async () => {
    const write = async (writer: number) => {
      for (;;) {
        const head = await events().head('raced');
        if (await events().append('raced', [event(head + 1, { actor: `w${writer}` })])) return;
      }
    };
    await Promise.all(range(12).map(write));
    const all = await events().read('raced', 0, 100);
    expect(all.map(({ seq }) => seq)).toEqual(range(12));
    expect(new Set(all.map(({ actor }) => actor)).size).toBe(12);
  });

  it('closes a task in one stream only, though several try at once', async () => {
    const closed = event(1, { key: 'task:claimed', event: { type: 'task-closed' } });
    const results = await Promise.all(range(3).map((n) => events().append(`name${n}`, [closed, event(2)])));
    const heads = await Promise.all(range(3).map((n) => events().head(`name${n}`)));
    expect(results.filter(Boolean)).toHaveLength(1);
    expect(heads).toEqual(results.map((won) => (won ? 2 : 0)));
  });

  it('finds the newest event of a key by its number, whatever the clocks said', async () => {
    const long = 'k'.repeat(3_000);
    const newest = event(2, { key: 'k', at: 5, actor: 'ann' });
    await events().append('keyed', [event(1, { key: 'k' }), newest, event(3, { key: long })]);
    const [some, others] = await Promise.all([events().latest(['k', 'absent']), events().latest([long])]);
    expect([...some]).toEqual([['k', { ...newest, stream: 'keyed' }]]);
    expect([...others.values()].map(({ seq }) => seq)).toEqual([3]);
  });

  it('keeps names and bodies as text', async () => {
    for (const name of awkwardNames) await events().append(name, [event(1, { key: name, event: awkwardValue })]);
    for (const name of awkwardNames) {
      const [only, ...rest] = await events().read(name, 0, 10);
      expect([JSON.stringify(only?.event), rest]).toEqual([JSON.stringify(awkwardValue), []]);
      expect([...(await events().latest([name])).values()].map(({ stream }) => stream)).toEqual([name]);
    }
    expect([...(await events().heads()).keys()]).toEqual(expect.arrayContaining(awkwardNames));
  });

  it("blanks a repository's events, keeping number, time and key", async () => {
    await events().append('gone', [event(1, { key: 'task:gone', actor: 'ann' })]);
    await events().append('gone/too', [event(1)]);
    expect(await events().blank({ repo: 'gone' })).toEqual(['gone']);
    const blank = { seq: 1, at: 1_001, key: 'task:gone', event: { type: 'erased' } };
    expect(await events().read('gone', 0, 10)).toEqual([blank]);
    expect((await events().latest(['task:gone'])).get('task:gone')).toEqual({ ...blank, stream: 'gone' });
    expect(await events().read('gone/too', 0, 10)).toEqual([event(1)]);
    expect(await events().blank({ repo: 'gone' })).toEqual([]);
  });

  it("blanks with an actor's task the correction by which another actor took it over", async () => {
    const own = [event(1, { key: 'task:taken', actor: 'first' }), event(2, { actor: 'first' })];
    const others = [event(3, { key: 'task:taken', actor: 'second' }), event(4, { actor: 'second' }), event(5)];
    await events().append('contested', [...own, ...others]);
    await events().blank({ actor: 'first' });
    expect((await events().read('contested', 0, 9)).filter(({ event }) => event.type !== 'erased')).toEqual(
      others.slice(1),
    );
  });

  it("blanks an actor's events in every repository, but not the audit log", async () => {
    const left = range(1_200).map((seq) => event(seq, { actor: seq === 2 ? 'stays' : 'left' }));
    for (const stream of ['one', 'two', organisationStream]) await events().append(stream, left);
    expect((await events().blank({ actor: 'left' })).sort()).toEqual(['one', 'two']);
    const kept = (await events().read('two', 0, 2_000)).filter(({ event }) => event.type !== 'erased');
    expect(kept).toEqual([left[1]]);
    expect(await events().read(organisationStream, 0, 2_000)).toEqual(left);
  });

  it("picks the organisation's events by their numbers", async () => {
    const head = await events().head(organisationStream);
    await events().append(
      organisationStream,
      range(3).map((n) => event(head + n)),
    );
    expect(await events().pick([head + 1, head + 3])).toEqual([event(head + 1), event(head + 3)]);
  });
}
