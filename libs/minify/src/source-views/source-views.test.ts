import { sample } from '../../../../test/minify/samples';
import { excerpt } from './excerpt';
import { mapEdits, type Replacement } from './map-edit';
import { SourceViews } from './source-views';

const file = sample('.py');

it('shows a range under its original line numbers, with the whole of a statement that it cuts', async () => {
  const [mark, ...lines] = (await excerpt(file, { first: 20, last: 45 }, 'docs'))!.split('\n');
  expect(mark).toMatch(/^\[Minified view: layout, comments and documentation left out/);
  expect(lines.slice(0, 3)).toEqual([
    '18\tSHELVES=["north","south","east # not a comment",]',
    '24\tTEMPLATE="""',
    '25\t    item:   {name}',
  ]);
  expect(lines.at(-1)).toBe('44\t        self.strict=strict # type: bool');
});

it('shows no view where it would save nothing, or the file does not parse', async () => {
  expect(await excerpt(file, { first: 9, last: 9 }, 'docs')).toBeUndefined();
  expect(await excerpt({ ...file, text: `${file.text}(` }, { first: 1, last: 99 }, 'docs')).toBeUndefined();
});

it('answers each request with a view only once, and never where the reading was filtered', async () => {
  const views = new SourceViews('docs');
  const read = async (request: string, content = file.text) =>
    Boolean(await views.view(file.path, file.text, { request, firstLine: 1, content }));
  expect([await read('c', file.text.replace('north', '*****')), views.hasShown(file.path)]).toEqual([false, false]);
  expect([await read('a'), await read('a'), await read('b'), views.hasShown(file.path)]).toEqual([
    true,
    false,
    true,
    true,
  ]);
});

it('objects to writing a viewed file anew, also after a resume, until the original has been read', async () => {
  const views = new SourceViews('docs', [file.path]);
  const objects = () => views.objectionToRewrite(file.path) !== undefined;
  expect([objects(), objects(), views.objectionToRewrite('other.py')]).toEqual([true, true, undefined]);
  const view = await views.view(file.path, file.text, { request: 'a', firstLine: 1, content: file.text });
  expect([view, objects()]).toEqual([undefined, false]);
});

describe('an edit', () => {
  const text = 'a = b + 1  # one\nc = 2\nc = 2\nd = b + 1\ne = 3';
  const mapped = (...edits: Replacement[]) => mapEdits({ path: 'a.py', text }, edits, 'docs');

  it.each<[Replacement, string]>([
    [{ search: 'a=b+1', replace: 'a=b-1' }, text.replace('+', '-')],
    [{ search: 'c=2\nd', replace: 'd' }, text.replace('c = 2\n', '')],
    [{ search: 'c=2\r\nd', replace: 'd' }, text.replace('c = 2\n', '')],
    [{ search: '\ne=3', replace: '' }, text.replace('\ne = 3', '')],
    [{ search: 'e=3\n', replace: 'e=3\nf=4\n' }, `${text}\nf = 4`],
    [{ search: 'b+1', replace: 'b+2', everywhere: true }, text.replaceAll('+ 1', '+ 2')],
  ])('becomes one that matches the file once: %j', async (edit, expected) => {
    const { search, replace } = (await mapped(edit))!;
    expect(text.split(search)).toHaveLength(2);
    expect(text.replace(search, () => replace)).toBe(expected);
  });

  it.each<Replacement>([
    { search: '# one', replace: '# two' },
    { search: 'b', replace: 'z', everywhere: true },
    { search: '3', replace: '(3' },
  ])("is left to the agent's tool where it does not depend on the view: %j", async (edit) => {
    expect(await mapped(edit)).toBeUndefined();
  });

  it('replaces every place that the view shows, however many copies its comments hold', async () => {
    const edit = { search: 'f(a,b)', replace: 'g(a,b)', everywhere: true };
    expect(await mapEdits({ path: 'a.py', text: 'f(a, b)\nf(a,b)  # f(a,b)\n' }, [edit], 'docs')).toMatchObject({
      replace: 'g(a, b)\ng(a,b)  # f(a,b)',
    });
  });

  it('is made together with others of its call, unless they overlap or quote the original', async () => {
    const first = { search: 'a=b+1', replace: 'try:\n    a=b+1' };
    const { search, replace } = (await mapped(first, { search: '\nc=2\nc=2', replace: '\nfinally:c=2' }))!;
    expect(text.replace(search, replace)).toBe('try:\n    a = b + 1  # one\nfinally:\n    c = 2\nd = b + 1\ne = 3');
    for (const other of ['a=b', '# one'])
      await expect(mapped(first, { search: other, replace: '' })).rejects.toMatchObject({ reason: 'unsafe' });
  });

  it('is refused if it is missing, is ambiguous, or breaks the view', async () => {
    await expect(mapped({ search: 'a=b+2', replace: '' })).rejects.toMatchObject({ reason: 'missing' });
    await expect(mapped({ search: 'b+1', replace: '' })).rejects.toMatchObject({ reason: 'ambiguous' });
    await expect(mapped({ search: 'e=3', replace: 'e=(' })).rejects.toMatchObject({ reason: 'syntax' });
  });
});
