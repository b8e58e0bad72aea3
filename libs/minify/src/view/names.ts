import type { Names, Transform } from '../api';
import { at, type Syntax, textOf, type Token } from '../syntax/tree';
import { namesOf, render, type View } from './render';
import { type CountTokens, tokenCounter } from './tokenizer';
import type { Selection } from './transforms';

export const renamings = ['rename-variables', 'rename-functions', 'rename-classes'] as const;
/** Shorter names are mostly one token already. */
const shortestName = 5;
const heading = '# Short names:';

const noNames: Names = { aliases: new Map(), table: '' };

export function renames(selection: Selection): boolean {
  return renamings.some((name) => selection.has(name));
}

/** Renames across the views of one prompt, where the tokenizer shows a net gain. Gives the views as they then are. */
export async function withShortNames(views: View[], selection: Selection): Promise<Names & { views: View[] }> {
  const renamable = views.filter((view) => renames(view.selection));
  if (renamable.length === 0) return { ...noNames, views };
  const count = await tokenCounter();
  const tabled = !selection.has('omit-table');
  const aliases = chooseAliases(renamable, count, tabled);
  if (aliases.size === 0) return { ...noNames, views };
  const entries = [...aliases].map(([name, alias]) => ` ${alias}=${name}`);
  const table = tabled ? `${heading}${entries.join('')}\n` : '';
  const renamed = views.map((view) => render(view.syntax, selection, aliases));
  const size = (all: View[]): number => all.reduce((sum, view) => sum + count(view.text), 0);
  return size(renamed) + count(table) < size(views) ? { aliases, table, views: renamed } : { ...noNames, views };
}

function chooseAliases(views: View[], count: CountTokens, tabled: boolean): Map<string, string> {
  /** How often each name follows each punctuation character, since the tokenizer joins the two. */
  const uses = new Map<string, Map<string, number>>();
  const taken = new Set<string>();
  const declared = new Set<string>();
  for (const { syntax, shown, selection, text, starts } of views) {
    for (const word of twoLetterWords(syntax)) taken.add(word);
    for (const [index, token] of shown.entries())
      for (const span of namesOf(token)) {
        if (span.end - span.start < shortestName) continue;
        const name = textOf(syntax, span);
        const renaming = renamingOf(syntax, token);
        if (renaming && selection.has(renaming) && !/^__.*__$/.test(name)) declared.add(name);
        const mark = span === token ? leadingPunctuation(text, at(starts, index)) : '';
        const marks = uses.get(name) ?? new Map<string, number>();
        uses.set(name, marks.set(mark, (marks.get(mark) ?? 0) + 1));
      }
  }
  const gain = (name: string, alias: string): number => {
    let saved = tabled ? -count(` ${alias}=${name}`) : 0;
    for (const [mark, times] of uses.get(name) ?? []) saved += times * (count(mark + name) - count(mark + alias));
    return saved;
  };
  const pool = aliasPool(count);
  const ranked = [...declared].map((name) => ({ name, gain: gain(name, firstChoice(name, pool)) }));
  const aliases = new Map<string, string>();
  for (const { name } of ranked.filter((each) => each.gain > 0).sort((a, b) => b.gain - a.gain)) {
    const alias = firstChoice(name, pool);
    if (taken.has(alias)) continue;
    taken.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

/** The aliases that a file's names may have had in an earlier view of it. */
export async function possibleAliases(syntax: Syntax): Promise<Set<string>> {
  const pool = aliasPool(await tokenCounter());
  const declared = syntax.tokens.filter(
    (token) => token.end - token.start >= shortestName && renamingOf(syntax, token),
  );
  const possible = new Set(declared.map((token) => firstChoice(textOf(syntax, token), pool)));
  for (const word of twoLetterWords(syntax)) possible.delete(word);
  return possible;
}

function twoLetterWords({ text }: Syntax): string[] {
  return text.match(/\b\w{2}\b/g) ?? [];
}

function leadingPunctuation(text: string, start: number): string {
  const mark = text.charAt(start - 1);
  return mark === ' ' || /^\w[^\w\n]$/.test(text.slice(Math.max(0, start - 2), start)) ? mark : '';
}

/** Which transform renames this token, if it declares a name. */
function renamingOf({ tokens }: Syntax, token: Token): Transform | undefined {
  const parent = token.parent.type.name;
  if (token.kind !== 'word') return undefined;
  if (parent === 'function_definition') return 'rename-functions';
  if (parent === 'class_definition') return 'rename-classes';
  const assigned = at(tokens, token.index + 1).ancestor.type.name === 'assignment';
  const leads = token.parent.first === token && /^(?:typed_)?(?:default_)?parameter$/.test(parent);
  const bound = /^(?:(?:lambda_)?parameters|pattern_list|tuple_pattern|as_pattern_target)$/.test(parent);
  return assigned || leads || bound || token.nodeBefore?.type.name === 'for' ? 'rename-variables' : undefined;
}

let pool: string[] | undefined;

/** Two-letter names of one token each, in a letter case that nobody would choose for a new variable. */
function aliasPool(count: CountTokens): string[] {
  const letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');
  const pairs = letters.flatMap((first) => letters.flatMap((second) => [first + second, first + second.toLowerCase()]));
  return (pool ??= pairs.filter((alias) => count(alias) === 1 && count(` ${alias}`) === 1));
}

/** A name's alias depends on the name alone, so that an edit does not reshuffle the aliases of a view already shown. */
function firstChoice(name: string, aliases: string[]): string {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = (Math.imul(hash, 31) + name.charCodeAt(index)) >>> 0;
  return at(aliases, hash % aliases.length);
}
