import fc from 'fast-check';
import type { Level } from '@economizer/minify/api';
import { levels, minify, patch, Refusal } from '@economizer/minify/minify.entry';
import { isParseError, parseVersion } from '@economizer/minify/syntax/parse';
import { extraSyntaxErrors } from '@economizer/minify/syntax/strict';
import { syntaxOf } from '@economizer/minify/view/minify';
import { dropped, parsed, contentsOf } from './oracle';
import { type Manner, manners, restated } from './restate';
import { samples } from './samples';

const numRuns = Number(process.env.PROPERTY_RUNS ?? 120);
const seed = Number(process.env.PROPERTY_SEED ?? 20270102);

const changes = ['delete', 'copy', 'move', 'word', 'indent', 'wrap'] as const;
const change = fc.record({
  kind: fc.constantFrom(...changes),
  from: fc.nat(999),
  to: fc.nat(999),
  count: fc.integer({ min: 1, max: 6 }),
});
type Change = typeof change extends fc.Arbitrary<infer T> ? T : never;

function changed(text: string, { kind, from, to, count }: Change, python: boolean): string {
  const lines = text.split('\n').slice(0, -1);
  const [start, place] = [from % lines.length, to % lines.length];
  const run = lines.slice(start, start + count);
  const indent = /^\s*/.exec(run[0])![0];
  const deeper = run.map((line) => line && `    ${line}`);
  if (kind === 'delete' || kind === 'move') lines.splice(start, count);
  if (kind === 'copy' || kind === 'move') lines.splice(place, 0, ...run);
  if (kind === 'indent') lines.splice(start, count, ...run.map((line) => line.replace(/^( {4}|\t)/, '')));
  if (kind === 'wrap')
    lines.splice(
      start,
      count,
      `${indent}if (ready)${python ? ':' : ' {'}`,
      ...deeper,
      ...(python ? [] : [`${indent}}`]),
    );
  if (kind === 'word') {
    let seen = 0;
    lines[start] = lines[start].replace(/\b[a-z_]{4,}\b/g, (word) =>
      seen++ === count % 3 ? ['other', 'other(1, 2)'][to % 2] : word,
    );
  }
  return lines.map((line) => `${line}\n`).join('');
}

async function parses(path: string, text: string): Promise<boolean> {
  const syntax = await syntaxOf({ path, text });
  return typeof syntax !== 'string' && syntax.unparsed.length === 0 && extraSyntaxErrors(syntax).length === 0;
}

const saved = fc.record({ bom: fc.boolean(), crlf: fc.boolean(), unended: fc.boolean() });

describe.each(samples)('$path', (file) => {
  const python = file.path.endsWith('.py');
  const level = fc.constantFrom(...(Object.keys(levels) as Level[]).slice(0, python ? 5 : 3));
  const read = (text: string, at: Level) =>
    contentsOf({ ...file, text }, { imports: !levels[at].includes('remove-imports') });

  it('gets the intended code from an edit restated against a view, however the file is saved, or refuses', async () => {
    const counts = { applied: 0, refused: 0 };
    const property = fc.asyncProperty(
      fc.array(change, { minLength: 1, maxLength: 2 }),
      level,
      saved,
      fc.constantFrom(...(Object.keys(manners) as Manner[])),
      async (list, at, form, manner) => {
        const intended = list.reduce((text, each) => changed(text, each, python), file.text);
        fc.pre(await parses(file.path, intended));
        const blocks = await restated(await parsed(file), await parsed({ ...file, text: intended }), at, manner);
        fc.pre(blocks.length > 0);
        const save = (text: string) =>
          (form.bom ? '\uFEFF' : '') +
          (form.unended ? text.slice(0, -1) : text).replaceAll('\n', form.crlf ? '\r\n' : '\n');
        const result = await patch(file, blocks, { level: at }).catch((error) => error);
        if (result instanceof Refusal) return void counts.refused++;
        if (result instanceof Error) throw result;
        counts.applied++;
        const [before, wanted, got] = [
          await read(file.text, at),
          await read(intended, at),
          await read(result.text, at),
        ];
        expect(got.code).toBe(wanted.code);
        const quoted = blocks.map(({ search }) => search.replace(/\s+/g, '')).join();
        if (result.notes.length === 0)
          expect(dropped(before, wanted, got).filter((text) => !quoted.includes(text))).toEqual([]);
        expect((await patch({ ...file, text: save(file.text) }, blocks, { level: at })).text).toBe(save(result.text));
      },
    );
    await fc.assert(property, { seed, numRuns: python ? numRuns * 2 : numRuns / 2 });
    expect(counts.refused).toBeLessThan(counts.applied * 0.05);
  });

  it('changes one word of a view in the file, and no other byte', async () => {
    const property = fc.asyncProperty(fc.nat(9999), level, async (choice, at) => {
      const { text: view, map, aliases } = await minify(file, { level: at });
      const words = [...view.matchAll(/\b[a-z_]{4,}\b/g)];
      const { 0: word, index } = words[choice % words.length];
      const { offset } = map.toOriginal(index);
      fc.pre(aliases.size === 0 || file.text.startsWith(word, offset));
      const intended = `${file.text.slice(0, offset)}${word}x${file.text.slice(offset + word.length)}`;
      // Misspelling a keyword or a directive changes more than a word.
      const [before, after] = [await read(file.text, at), await read(intended, at)];
      fc.pre((await parses(file.path, intended)) && before.code.split(' ').length === after.code.split(' ').length);
      const edit = { search: view, replace: `${view.slice(0, index)}${word}x${view.slice(index + word.length)}` };
      expect((await patch(file, [edit], { level: at })).text).toBe(intended);
    });
    await fc.assert(property, { seed, numRuns: numRuns / 2 });
  });

  it('turns any mangling of a view into a refusal, or into a file with that code and every comment', async () => {
    const scraps = fc.constantFrom(
      '',
      ' ',
      '\n',
      '\n    ',
      '(',
      ')',
      ',',
      ';',
      '"',
      '#',
      '//',
      '/*',
      '\\\n',
      '-',
      'x',
      ' if x ',
      '{}',
      ':',
    );
    const property = fc.asyncProperty(
      fc.nat(9999),
      fc.nat(30),
      scraps,
      fc.constantFrom<Level>('lossless', 'docs'),
      async (place, length, scrap, at) => {
        const { text: view } = await minify(file, { level: at });
        const start = place % view.length;
        const mangled = view.slice(0, start) + scrap + view.slice(start + (length > 15 ? 0 : length));
        const result = await patch(file, [{ search: view, replace: mangled }], { level: at }).catch((error) => error);
        if (result instanceof Refusal) return;
        if (result instanceof Error) throw result;
        const original = await syntaxOf(file);
        expect(typeof original !== 'string' && !isParseError(parseVersion(result.text, original))).toBe(true);
        const [before, shown, got] = [await read(file.text, at), await read(view, at), await read(result.text, at)];
        expect(got.code).toBe((await read(mangled.replace(/\n?$/, '\n'), at)).code);
        const hidden = before.prose.filter((text) => !shown.prose.includes(text));
        if (result.notes.length === 0) expect(got.prose).toEqual(expect.arrayContaining(hidden));
      },
    );
    await fc.assert(property, { seed, numRuns });
  });
});
