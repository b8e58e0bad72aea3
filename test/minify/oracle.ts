import type { SourceFile } from '@economizer/minify/api';
import { languageOf } from '@economizer/minify/languages/registry';
import { grammarOf } from '@economizer/minify/syntax/grammar';
import type { Syntax } from '@economizer/minify/syntax/tree';
import { syntaxOf } from '@economizer/minify/view/minify';

export interface Contents {
  /** The syntax tree with its tokens, without comments and docstrings. */
  code: string;
  /** Comments and docstrings, without white space. */
  prose: string[];
}

/** Reads a file with tree-sitter alone, sharing none of the minifier's view of it. */
export async function contentsOf({ path, text }: SourceFile, { imports = true } = {}): Promise<Contents> {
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
    else if (type === 'jsx_element') visitJsx();
    else if (!/string/.test(type.replace('concatenated_string', '')) && cursor.gotoFirstChild()) {
      code.push(`(${type}`);
      do visit(type);
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
      code.push(')');
    } else if (type !== 'line_continuation' && cursor.nodeText.trim() && parent) code.push(cursor.nodeText);
  };
  /** As React sees it: the text between two children, trimmed at each line break. */
  const visitJsx = (): void => {
    let from = cursor.startIndex;
    code.push('(jsx');
    cursor.gotoFirstChild();
    do {
      if (!cursor.nodeType.startsWith('jsx_') || cursor.nodeType === 'jsx_text') continue;
      const lines = text.slice(from, cursor.startIndex).split(/[ \t]*\n[ \t]*/);
      if (lines.some(Boolean)) code.push(JSON.stringify(lines.filter(Boolean).join(' ')));
      from = cursor.endIndex;
      if (/^\{\s*\/\*((?!\*\/)[^])*\*\/\s*\}$/.test(cursor.nodeText)) prose.push(cursor.nodeText.replace(/\s+/g, ''));
      else visit('jsx_element');
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    code.push(')');
  };
  visit('');
  cursor.delete();
  tree.delete();
  const bare = code.join(' ').replace(/^\((module|program|source_file) \)$/, '');
  return { code: bare, prose: prose.filter((each) => each !== '""') };
}

/** The comments and docstrings that both `before` and `intended` have, and `result` lacks. */
export function dropped(before: Contents, intended: Contents, result: Contents): string[] {
  const times = ({ prose }: Contents, text: string): number => prose.filter((each) => each === text).length;
  return [...new Set(before.prose)].filter(
    (text) => times(result, text) < Math.min(times(before, text), times(intended, text)),
  );
}

export async function parsed(file: SourceFile): Promise<Syntax> {
  const syntax = await syntaxOf(file);
  if (typeof syntax === 'string') throw new Error(`${file.path} is unusable: ${syntax}`);
  return syntax;
}
