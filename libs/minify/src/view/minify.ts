import type { Minified, Names, Options, SourceFile } from '../api';
import { languageOf } from '../languages/registry';
import { grammarOf } from '../syntax/grammar';
import { isParseError, parseFile } from '../syntax/parse';
import { lineNumber, lineStarts, normalised } from '../syntax/text';
import { at, floorIndex, type Syntax } from '../syntax/tree';
import { withShortNames } from './names';
import { LazyPositionMap } from './position-map';
import { render, type View } from './render';
import { selected, type Selection } from './transforms';

/** In characters. A tree takes over a hundred times its file's size in memory. */
const largestFile = 8 * 2 ** 20;

/** A file's syntax, or the reason why it is left as it is. */
export async function syntaxOf({ path, text }: SourceFile): Promise<Syntax | string> {
  const language = languageOf(path);
  if (!language) return 'it is not Python, TypeScript, JavaScript, Go, Java or Rust';
  if (text.length > largestFile) return `it is larger than ${largestFile / 2 ** 20} MB`;
  const source = normalised(text);
  const parsed = parseFile(source, await grammarOf(language));
  if (!isParseError(parsed)) return parsed;
  return `it does not parse as ${language.name} (line ${lineNumber(source, parsed.offset)}: ${parsed.problem})`;
}

export async function minifyAll(
  files: readonly SourceFile[],
  options: Options = {},
): Promise<Names & { files: Minified[] }> {
  const selection = selected(options);
  return minifyParsed(files, await Promise.all(files.map(syntaxOf)), selection);
}

export async function minifyParsed(
  files: readonly SourceFile[],
  parsed: (Syntax | string)[],
  selection: Selection,
): Promise<Names & { files: Minified[] }> {
  const plain = parsed.flatMap((syntax) => (typeof syntax === 'string' ? [] : render(syntax, selection)));
  const { views, ...names } = await withShortNames(plain, selection);
  const viewOf = new Map<unknown, View>(views.map((view) => [view.syntax, view]));
  return {
    ...names,
    files: files.map(({ path, text }, index) => {
      const syntax = parsed[index];
      const view = viewOf.get(syntax);
      const note = typeof syntax === 'string' ? `Unchanged: ${syntax}.` : view && noteOn(view, selection);
      return {
        path,
        language: languageOf(path)?.name,
        text: view?.text ?? text,
        map: new LazyPositionMap(text, view),
        note,
      };
    }),
  };
}

export async function minify(file: SourceFile, options?: Options): Promise<Minified & Names> {
  const { files, ...names } = await minifyAll([file], options);
  return { ...at(files, 0), ...names };
}

function noteOn({ syntax, selection }: View, wanted: Selection): string | undefined {
  const lacking = [...wanted].filter((name) => !selection.has(name));
  const starts = syntax.unparsed.length > 0 ? lineStarts(syntax.text) : [];
  const lines = syntax.unparsed.map(({ start }) => floorIndex(starts, start) + 1);
  const notes = [
    lines.length > 0 &&
      `Partly unchanged: what starts on line ${lines.slice(0, 10).join(', ')}${lines.length > 10 ? ' and others' : ''} does not parse as ${syntax.grammar.language.name}.`,
    lacking.length > 0 && `Not applied, since only Python has them: ${lacking.join(', ')}.`,
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}
