import { awkwardNames, awkwardValue, type PlatformUnderTest, range } from './samples';

export function documentsContract(platform: PlatformUnderTest) {
  const documents = () => platform().documents;
  const put = (collection: string, key: string, revision = 1) =>
    documents().put(collection, { key, revision, value: revision });
  const keys = async (collection: string, prefix?: string) =>
    (await documents().list(collection, prefix)).map(({ key }) => key);

  it('loses none of the updates that are made at once, and stores nothing where the change gives nothing', async () => {
    const { documents } = platform();
    const count = () => documents.update<number>('counts', 'key', (value = 0) => (value < 5 ? value + 1 : undefined));
    const stored = await Promise.all(Array.from({ length: 8 }, count));
    expect(stored.flatMap((each) => each?.value ?? []).sort()).toEqual([1, 2, 3, 4, 5]);
    expect(await documents.get('counts', 'key')).toMatchObject({ revision: 5, value: 5 });
  });

  it('stores only the next revision', async () => {
    const results = [];
    for (const revision of [2, 1, 1, 3, 2, 2]) results.push(await put('cas', 'k', revision));
    expect(results).toEqual([false, true, false, false, true, false]);
    expect(await documents().get('cas', 'k')).toEqual({ key: 'k', revision: 2, value: 2 });
  });

  it('lets one of many racing writers win', async () => {
    for (const revision of [1, 2]) {
      const results = await Promise.all(range(10).map(() => put('race', 'k', revision)));
      expect(results.filter(Boolean)).toHaveLength(1);
    }
  });

  it('tells each of many concurrent writers its own result', async () => {
    await Promise.all(range(20).map((n) => put('mixed', `old${n}`)));
    const writes = range(20).flatMap((n): [string, number][] => [
      [`old${n}`, (n % 3) + 1],
      [`new${n}`, (n % 2) + 1],
    ]);
    const expected = writes.map(([key, revision]) => revision === (key.startsWith('old') ? 2 : 1));
    expect(await Promise.all(writes.map(([key, revision]) => put('mixed', key, revision)))).toEqual(expected);
    expect(await keys('mixed', 'new')).toHaveLength(10);
  });

  it('refuses an oversized document without failing the writes beside it', async () => {
    const large = documents().put('sizes', { key: 'large', revision: 1, value: 1, detail: 'é'.repeat(8_000_000) });
    const results = await Promise.all([large.catch(String), put('sizes', 'small')]);
    expect(results).toEqual([expect.stringContaining('at most 16000000 bytes'), true]);
  });

  it('leaves detail and bytes out of a list, and drops them when the next revision has none', async () => {
    await documents().put('detail', { key: 'k', revision: 1, value: null, detail: [1], bytes: Uint8Array.of(0, 255) });
    expect([...(await documents().get('detail', 'k'))!.bytes!]).toEqual([0, 255]);
    expect((await documents().get('detail', 'k'))?.detail).toEqual([1]);
    expect(await documents().list('detail')).toEqual([{ key: 'k', revision: 1, value: null }]);
    await put('detail', 'k', 2);
    expect(await documents().get('detail', 'k')).toEqual({ key: 'k', revision: 2, value: 2 });
  });

  it('gives each reader a copy of its own', async () => {
    await documents().put('copies', { key: 'k', revision: 1, value: {} });
    const [one, other] = await Promise.all([documents().get('copies', 'k'), documents().get('copies', 'k')]);
    expect(one?.value).not.toBe(other?.value);
  });

  it('lists and removes by prefix, in the order of bytes', async () => {
    const all = ['a', 'a\0', 'a/b', 'a\ud7ff', 'a\ue000', 'a🙂', 'a\u{10ffff}', 'a\u{10ffff}z', 'b'];
    for (const key of all.toReversed()) await put('collection', key);
    await Promise.all([put('collection/a', 'other'), put('collection2', 'a')]);
    expect(await keys('collection')).toEqual(all);
    expect(await keys('collection', 'a\ud7ff')).toEqual(['a\ud7ff']);
    expect(await keys('collection', 'a\u{10ffff}')).toEqual(all.slice(6, 8));
    await documents().remove('collection', 'a');
    expect([await keys('collection'), await keys('collection/a'), await keys('collection2')]).toEqual([
      ['b'],
      ['other'],
      ['a'],
    ]);
  });

  it('keeps keys and values as text', async () => {
    for (const key of awkwardNames) await documents().put('text', { key, revision: 1, value: awkwardValue });
    for (const key of awkwardNames) {
      expect(await keys('text', key)).toEqual([key]);
      expect(JSON.stringify((await documents().get('text', key))?.value)).toBe(JSON.stringify(awkwardValue));
    }
  });

  it('takes a key of 1,200 bytes and no more', async () => {
    expect(await put('long', 'é'.repeat(600))).toBe(true);
    await expect(put('long', 'é'.repeat(601))).rejects.toThrow('at most 1200 bytes');
    expect(await documents().get('long', 'é'.repeat(5_000))).toBeUndefined();
  });
}
