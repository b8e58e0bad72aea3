import { structuredPatch } from 'diff';
import type { Level, SourceFile } from '@economizer/minify/api';
import { languageOf } from '@economizer/minify/languages/registry';
import type { Edit } from '@economizer/minify/patch/match';
import { grammarOf } from '@economizer/minify/syntax/grammar';
import { at, type Syntax } from '@economizer/minify/syntax/tree';
import { syntaxOf } from '@economizer/minify/view/minify';
import { withShortNames } from '@economizer/minify/view/names';
import { render } from '@economizer/minify/view/render';
import { selected } from '@economizer/minify/view/transforms';

export interface Reading {
  /** The syntax tree with its tokens, without comments and docstrings. */
  code: string;
  /** Comments and docstrings, without white space. */
  prose: string[];
}

/** Reads a file with tree-sitter alone, sharing none of the minifier's view of it. */
export async function reading({ path, text }: SourceFile, { imports = true } = {}): Promise<Reading> {
  const language = languageOf(path);
  const tree = language && (await grammarOf(language)).parser.parse(text);
  if (!tree) throw new Error(`${path} cannot be read.`);
  const code: string[] = [];
  const prose: string[] = [];
  const cursor = tree.walk();
  const isPython = language.name === 'python';
  const visit = (parent: string): void => {
    const type = cursor.nodeType;
    const alone = isPython && /^(block|module)$/.test(parent);
    const node =
      alone && /^[ru]?["']/.test(text.slice(cursor.startIndex, cursor.startIndex + 2)) ? cursor.currentNode : undefined;
    const string = node?.type === 'string' || (node?.childCount === 1 && node.firstChild?.type === 'string');
    if (/^(\w+_)?comment$/.test(type) || string) prose.push(cursor.nodeText.replace(/\s+/g, ''));
    else if (!imports && parent === 'module' && /^import_/.test(type)) return;
    else if (!/string|jsx_element/.test(type.replace('concatenated_string', '')) && cursor.gotoFirstChild()) {
      code.push(`(${type}`);
      do visit(type);
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
      code.push(')');
    } else if (type !== 'line_continuation' && cursor.nodeText.trim() && parent) code.push(cursor.nodeText);
  };
  visit('');
  cursor.delete();
  tree.delete();
  const bare = code.join(' ').replace(/^\((module|program|source_file) \)$/, '');
  return { code: bare, prose: prose.filter((each) => each !== '""') };
}

/** The comments and docstrings that both `before` and `intended` have, and `result` lacks. */
export function dropped(before: Reading, intended: Reading, result: Reading): string[] {
  const times = ({ prose }: Reading, text: string): number => prose.filter((each) => each === text).length;
  return [...new Set(before.prose)].filter(
    (text) => times(result, text) < Math.min(times(before, text), times(intended, text)),
  );
}

/**
 * Restates the change from a file to `intended` as a model would that saw only the view: a block for each run of
 * changed view lines, with enough lines around it to be unique there. Gives no block if the view cannot express it.
 */
export async function restated(file: SourceFile, intended: string, level: Level): Promise<Edit[]> {
  return restatedFrom(await parsed(file), await parsed({ ...file, text: intended }), level);
}

export async function parsed(file: SourceFile): Promise<Syntax> {
  const syntax = await syntaxOf(file);
  if (typeof syntax === 'string') throw new Error(`${file.path} is unusable: ${syntax}`);
  return syntax;
}

export async function restatedFrom(before: Syntax, intended: Syntax, level: Level): Promise<Edit[]> {
  const selection = selected({ level });
  const { views, aliases } = await withShortNames([render(before, selection)], selection);
  const shown = at(views, 0).text;
  const wanted = render(intended, selection, aliases).text;
  for (let context = 2; ; context *= 2) {
    const blocks = structuredPatch('', '', shown, wanted, '', '', { context }).hunks.map(({ lines }) => {
      const side = (other: string): string =>
        lines.flatMap((line) => (line.startsWith(other) ? [] : `${line.slice(1)}\n`)).join('');
      return { search: side('+'), replace: side('-') };
    });
    if (
      blocks.every(
        ({ search }) => !search || `\n${shown}`.indexOf(`\n${search}`) === `\n${shown}`.lastIndexOf(`\n${search}`),
      )
    )
      return blocks;
  }
}
