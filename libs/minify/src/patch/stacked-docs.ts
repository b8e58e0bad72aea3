import { isParseError, parseVersion } from '../syntax/parse';
import { lineStart, withoutWhitespace } from '../syntax/text';
import { nextCode, type Span, type Syntax, textOf, type Token } from '../syntax/tree';
import { hideablesOf } from '../view/hideables';
import type { View } from '../view/render';
import { quoted, Refusal } from './refusal';

/**
 * A new documentation comment may not be stacked on a hidden one. It replaces the old one if it repeats all of it.
 * Otherwise the edit is refused, since replacing would lose text that its author was not shown.
 */
export function withoutStackedDocs(view: View, result: Syntax): Syntax {
  const keyIn = (syntax: Syntax) => (span: Span) => withoutWhitespace(textOf(syntax, span));
  const [oldKey, key] = [keyIn(view.syntax), keyIn(result)];
  const hidden = new Set(view.hidden.filter(({ kind }) => kind === 'documentation').map(oldKey));
  if (hidden.size === 0) return result;
  const stacksBefore = new Set(commentStacks(view.syntax).map((stack) => stack.map(oldKey).join('')));
  const commentsBefore = new Set(view.syntax.tokens.filter(({ kind }) => kind === 'comment').map(oldKey));
  let { text } = result;
  for (const stack of commentStacks(result).reverse()) {
    const old = stack.filter((comment) => hidden.has(key(comment)) && /\w/.test(key(comment)));
    const isRepeated = new Set(old.map(key)).size < old.length;
    const hasNew = isRepeated || stack.some((comment) => !commentsBefore.has(key(comment)));
    const replaced = old.at(-1);
    if (!replaced || !hasNew || stacksBefore.has(stack.map(key).join(''))) continue;
    const [start, end] = [lineStart(text, replaced.start), text.indexOf('\n', replaced.end) + 1];
    const other = stack.length === 2 ? stack.find((comment) => comment !== replaced) : undefined;
    const hasOwnLines = text.slice(start, end).trim() === textOf(result, replaced);
    if (!other || !hasOwnLines || !repeats(textOf(result, other), textOf(result, replaced))) {
      const advice = 'Leave the new comment out, or replace the old one in a block whose SEARCH is exactly its text:';
      const lines = [...new Set(old.map((comment) => textOf(result, comment)))].join('\n');
      throw new Refusal('unsafe', `The declaration has documentation that the view hides. ${advice}${quoted(lines)}`);
    }
    text = text.slice(0, start) + text.slice(end);
  }
  const syntax = text === result.text ? result : parseVersion(text, result);
  if (isParseError(syntax)) throw new Error(`Removing a comment broke the syntax: ${syntax.problem}.`);
  return syntax;
}

/** Whether a comment has every line of another. */
function repeats(comment: string, other: string): boolean {
  const bare = (text: string): string => text.replace(/[\s/*]+/g, '');
  const whole = bare(comment);
  return other.split('\n').every((line) => whole.includes(bare(line)));
}

/** The documentation comments of each declaration. Attributes and decorators may stand among them, but no blank line. */
function commentStacks(syntax: Syntax): Token[][] {
  const { documentation } = syntax.grammar.language;
  const stacks = new Map<Token, Token[]>();
  for (const { kind, first } of hideablesOf(syntax)) {
    if (first.kind !== 'comment' || !(kind === 'documentation' || documentation?.test(textOf(syntax, first)))) continue;
    let subject = nextCode(syntax, first);
    while (/attribute_item|decorator|annotation$/.test(subject.parent.type.name) && subject === subject.parent.first)
      subject = nextCode(syntax, subject.parent.last);
    if (/\n\s*\n/.test(syntax.text.slice(first.end, subject.start))) continue;
    const stack = stacks.get(subject) ?? [];
    stacks.set(subject, stack);
    stack.push(first);
  }
  return [...stacks.values()];
}
