import { at, isPython, type Node, textOf, type Token } from '../syntax/tree';
import { type Aside, asidesOf } from '../view/asides';
import { emptyDocstring, type View } from '../view/render';
import type { Alignment } from './align';
import { quoted, Refusal } from './refusal';
import type { Side } from './side';

/** A class, a function or the module. */
interface Owner {
  name: string;
  line: number;
  /** The index of the first token after its header. */
  body: number;
  node?: Node;
}

/** Where a hidden docstring goes: before a token of the edited view, or in place of one that is `""`. */
export interface Home {
  index: number;
  replaces: boolean;
}

/** A docstring follows its owner, also when that is moved or renamed. One whose owner was deleted has no home. */
export function docstringHomes(alignment: Alignment, view: View): Map<Aside, Home> {
  const { old, edited } = alignment;
  const homes = new Map<Aside, Home>();
  const docstrings = [...view.hidden, ...view.emptied].filter((aside) => aside.kind === 'docstring');
  if (!isPython(old.syntax) || docstrings.length === 0) return homes;
  const owners = ownersOf(old);
  const heirs = heirsOf([...owners.values()], [...ownersOf(edited).values()], alignment);
  const written = new Map(
    asidesOf(edited.syntax)
      .filter(({ kind }) => kind === 'docstring')
      .map((aside) => [aside.first.index, aside]),
  );
  for (const aside of docstrings) {
    const owner = owners.get(aside.first.closes ? aside.first.joint : undefined);
    const heir = owner && heirs.get(owner);
    if (!heir) continue;
    let code = heir.body;
    while (edited.token(code).kind === 'comment') code++;
    const rival = written.get(code);
    if (rival && ![emptyDocstring, textOf(old.syntax, aside)].includes(textOf(edited.syntax, rival))) {
      const advice = 'Leave the new docstring out, or replace the old one in a block whose SEARCH is exactly its text:';
      throw new Refusal(
        'unsafe',
        `${heir.name || 'The module'} has a docstring that the view hides. ${advice}${quoted(textOf(old.syntax, aside))}`,
      );
    }
    const stayedAbove = (index: number): boolean => {
      const from = at(alignment.source, index);
      return from >= 0
        ? old.token(from).start < aside.start
        : !edited.leadsLine(index) || /^#!/.test(at(edited.words, index));
    };
    let index = heir.body;
    while (index < code && stayedAbove(index)) index++;
    homes.set(aside, rival ? { index: code, replaces: true } : { index, replaces: false });
  }
  return homes;
}

/** By node; the module is under `undefined`. */
function ownersOf(side: Side): Map<Node | undefined, Owner> {
  const owners = new Map<Node | undefined, Owner>([[undefined, { name: '', line: -1, body: 0 }]]);
  const isHeader = (token: Token): boolean => /^(?:function|class)_definition$/.test(token.parent.type.name);
  for (const [index, token] of side.tokens.entries()) {
    if (token.kind === 'word' && isHeader(token)) {
      let outer = token.parent.parent;
      while (outer && !owners.has(outer)) outer = outer.parent;
      const name = [owners.get(outer)?.name, side.words[index]].filter(Boolean).join('.');
      owners.set(token.parent, { name, line: side.line(index), body: index, node: token.parent });
    }
    const owner = token.type.name === ':' && isHeader(token) ? owners.get(token.parent) : undefined;
    if (owner) owner.body = index + 1;
  }
  return owners;
}

/** An owner lives on under its name, the nearest namesake first, in any scope. Failing that, it was renamed if its body or header lives on. */
function heirsOf(olds: Owner[], news: Owner[], { old, edited, targetLine }: Alignment): Map<Owner, Owner> {
  const byName = (owners: Owner[]): Map<string, Owner[]> => {
    const groups = new Map<string, Owner[]>();
    for (const owner of owners) groups.set(owner.name, [...(groups.get(owner.name) ?? []), owner]);
    return groups;
  };
  const [oldNames, newNames] = [byName(olds), byName(news)];
  const byLine = new Map(news.map((owner) => [owner.line, owner]));
  const free = new Set(news);
  const heirs = new Map<Owner, Owner>();
  const namesakes = ({ name }: Owner): Owner[] => newNames.get(name) ?? [];
  const byBody = ({ line, node }: Owner): Owner | undefined => {
    for (let next = line + 1; node && old.token(old.first(next)).start < node.last.end; next++) {
      const moved = at(targetLine, next);
      if (moved < 0 || old.wordsOn(next).join() !== edited.wordsOn(moved).join()) continue;
      const { start } = edited.token(edited.first(moved));
      const holder = news.findLast((heir) => heir.node && heir.line < moved && start < heir.node.last.end);
      if (holder && free.has(holder)) return holder;
    }
    return undefined;
  };
  const rules = [
    (owner: Owner) =>
      oldNames.get(owner.name)?.length === 1 && namesakes(owner).length === 1 ? namesakes(owner)[0] : undefined,
    (owner: Owner) => namesakes(owner).find(({ line }) => line === targetLine[owner.line]),
    (owner: Owner) => namesakes(owner).find((heir) => free.has(heir)),
    (owner: Owner) => [...free].find(({ name }) => name.split('.').at(-1) === owner.name.split('.').at(-1)),
    byBody,
    (owner: Owner) => byLine.get(targetLine[owner.line] ?? -1),
  ];
  for (const rule of rules)
    for (const owner of olds) {
      const heir = heirs.has(owner) ? undefined : rule(owner);
      if (heir && free.delete(heir)) heirs.set(owner, heir);
    }
  return heirs;
}
