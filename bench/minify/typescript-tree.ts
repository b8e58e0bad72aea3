import ts from 'typescript';
import type { SourceFile } from '@economizer/minify/api';

/** A file's tree by TypeScript's own parser, without comments, and with JSX text as React gets it. */
export function typescriptTree({ path, text }: SourceFile): string {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  const parts: (string | number)[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isJSDoc(node) || (ts.isJsxExpression(node) && !node.expression)) return;
    if (ts.isJsxText(node)) {
      const lines = node.text.split(/[ \t]*\r?\n[ \t]*/).filter(Boolean);
      if (lines.length > 0) parts.push(lines.join(' '));
      return;
    }
    parts.push(node.kind, ts.isToken(node) ? node.getText(file).replaceAll('\r\n', '\n') : '(');
    node.getChildren(file).forEach(visit);
    parts.push(')');
  };
  visit(file);
  return parts.join('\0');
}
