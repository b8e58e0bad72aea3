import { at, isPython, type Node, textOf, type Token } from '../syntax/tree';
import { type Hideable, hideablesOf } from '../view/hideables';
import { emptyDocstring, type View } from '../view/render';
import type { Alignment } from './align';
import { quoted, Refusal } from './refusal';
import type { TokenLines } from './token-lines';

/** A class, a function or the module. */
interface Owner {
  name: string;
  line: number;
  /** The index of the first token after its header. */
  body: number;
  node?: Node;
}

/** Where a hidden docstring goes: before a token of the edited view, or in place of one that is `""`. */
export interface Destination {
  index: number;
  replaces: boolean;
}

/** A docstring follows its function or class through a move or a rename. If that was deleted, it has no destination. */
export function docstringDestinations(alignment: Alignment, view: View): Map<Hideable, Destination> {
  const { old, edited } = alignment;
  const destinations = new Map<Hideable, Destination>();
  const docstrings = [...view.hidden, ...view.emptied].filter((hideable) => hideable.kind === 'docstring');
  if (!isPython(old.syntax) || docstrings.length === 0) return destinations;
  const owners = ownersOf(old);
  const successors = successorsOf([...owners.values()], [...ownersOf(edited).values()], alignment);
  const written = new Map(
    hideablesOf(edited.syntax)
      .filter(({ kind }) => kind === 'docstring')
      .map((hideable) => [hideable.first.index, hideable]),
  );
  for (const hideable of docstrings) {
    const owner = owners.get(hideable.first.nodeBefore ? hideable.first.ancestor : undefined);
    const successor = owner && successors.get(owner);
    if (!successor) continue;
    let code = successor.body;
    while (edited.token(code).kind === 'comment') code++;
    const newDocstring = written.get(code);
    if (newDocstring && ![emptyDocstring, textOf(old.syntax, hideable)].includes(textOf(edited.syntax, newDocstring))) {
      const advice = 'Leave the new docstring out, or replace the old one in a block whose SEARCH is exactly its text:';
      throw new Refusal(
        'unsafe',
        `${successor.name || 'The module'} has a docstring that the view hides. ${advice}${quoted(textOf(old.syntax, hideable))}`,
      );
    }
    const stayedAbove = (index: number): boolean => {
      const from = at(alignment.source, index);
      return from >= 0
        ? old.token(from).start < hideable.start
        : !edited.leadsLine(index) || /^#!/.test(at(edited.texts, index));
    };
    let index = successor.body;
    while (index < code && stayedAbove(index)) index++;
    destinations.set(hideable, newDocstring ? { index: code, replaces: true } : { index, replaces: false });
  }
  return destinations;
}

/** Each class and function, by its node. The module is under `undefined`. */
function ownersOf(side: TokenLines): Map<Node | undefined, Owner> {
  const owners = new Map<Node | undefined, Owner>([[undefined, { name: '', line: -1, body: 0 }]]);
  const isHeader = (token: Token): boolean => /^(?:function|class)_definition$/.test(token.parent.type.name);
  for (const [index, token] of side.tokens.entries()) {
    if (token.kind === 'word' && isHeader(token)) {
      let outer = token.parent.parent;
      while (outer && !owners.has(outer)) outer = outer.parent;
      const name = [owners.get(outer)?.name, side.texts[index]].filter(Boolean).join('.');
      owners.set(token.parent, { name, line: side.line(index), body: index, node: token.parent });
    }
    const owner = token.type.name === ':' && isHeader(token) ? owners.get(token.parent) : undefined;
    if (owner) owner.body = index + 1;
  }
  return owners;
}

/** Finds what each old class or function became: first by its name, then, as after a rename, by its body or its header's line. */
function successorsOf(olds: Owner[], news: Owner[], { old, edited, targetLine }: Alignment): Map<Owner, Owner> {
  const byName = (owners: Owner[]): Map<string, Owner[]> => {
    const groups = new Map<string, Owner[]>();
    for (const owner of owners) groups.set(owner.name, [...(groups.get(owner.name) ?? []), owner]);
    return groups;
  };
  const [oldNames, newNames] = [byName(olds), byName(news)];
  const byLine = new Map(news.map((owner) => [owner.line, owner]));
  const free = new Set(news);
  const successors = new Map<Owner, Owner>();
  const namesakes = ({ name }: Owner): Owner[] => newNames.get(name) ?? [];
  const byBody = ({ line, node }: Owner): Owner | undefined => {
    for (let next = line + 1; node && old.token(old.first(next)).start < node.last.end; next++) {
      const moved = at(targetLine, next);
      if (moved < 0 || old.textsOn(next).join() !== edited.textsOn(moved).join()) continue;
      const { start } = edited.token(edited.first(moved));
      const holder = news.findLast(
        (successor) => successor.node && successor.line < moved && start < successor.node.last.end,
      );
      if (holder && free.has(holder)) return holder;
    }
    return undefined;
  };
  const rules = [
    (owner: Owner) =>
      oldNames.get(owner.name)?.length === 1 && namesakes(owner).length === 1 ? namesakes(owner)[0] : undefined,
    (owner: Owner) => namesakes(owner).find(({ line }) => line === targetLine[owner.line]),
    (owner: Owner) => namesakes(owner).find((successor) => free.has(successor)),
    (owner: Owner) => [...free].find(({ name }) => name.split('.').at(-1) === owner.name.split('.').at(-1)),
    byBody,
    (owner: Owner) => byLine.get(targetLine[owner.line] ?? -1),
  ];
  for (const rule of rules)
    for (const owner of olds) {
      const successor = successors.has(owner) ? undefined : rule(owner);
      if (successor && free.delete(successor)) successors.set(owner, successor);
    }
  return successors;
}
