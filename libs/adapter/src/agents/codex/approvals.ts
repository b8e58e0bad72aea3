// Codex stores whether a hook is approved or turned off under its place: `FILE:EVENT:GROUP:HOOK`, with the last two
// counted from 0. When a hook of ours goes, those behind it move up, and Codex would skip them without a word.
import { join } from 'node:path';
import { fields, list } from '@economizer/traces/fields';
import { attempt, namesIn, readJson } from '../../files';
import { rewrite, targetOf, textOf } from '../../install/user-file';
import { eventKey } from './hooks';

interface Placed {
  place: string;
  /** Equal for equal hooks. */
  hook: string;
}

function hooksIn(file: string): Placed[] {
  return Object.entries(fields(fields(readJson(file)).hooks)).flatMap(([name, groups]) => {
    const event = eventKey(name);
    return list(groups).flatMap(({ matcher, hooks }, group) =>
      list(hooks).map((hook, at) => ({
        place: `${event}:${group}:${at}`,
        hook: JSON.stringify([event, matcher, hook]),
      })),
    );
  });
}

/** The new place for each old one. An entry that is in the way takes a vacated place, so that no key comes twice. */
function movesBetween(before: Placed[], after: Placed[]): Map<string, string> {
  const moves = new Map<string, string>();
  for (const { place, hook } of after) {
    const earlier = before.find((each) => each.hook === hook && !moves.has(each.place));
    if (earlier) moves.set(earlier.place, place);
  }
  const taken = [...moves.values()];
  const vacated = [...moves.keys()].filter((place) => !taken.includes(place));
  for (const [at, place] of taken.filter((each) => !moves.has(each)).entries()) moves.set(place, vacated[at] ?? place);
  return moves;
}

/** Does work that edits the hooks in `file`, and has each approval follow its hook. It approves nothing anew. */
export function keepingApprovals<T>(file: string, codexHome: string, work: () => T): T {
  const before = hooksIn(file);
  try {
    return work();
  } finally {
    const moves = movesBetween(before, hooksIn(file));
    const isOurFile = (path: string): boolean => attempt(() => targetOf(path) === targetOf(file)) === true;
    for (const name of namesIn(codexHome).filter((each) => /(^|\.)config\.toml$/.test(each))) {
      const settings = attempt(() => textOf(join(codexHome, name))) ?? '';
      const moved = settings.replace(
        /(["'])(\/[^"\n]*?hooks\.json):(\w+:\d+:\d+)\1/g,
        (key, quote: string, path: string, place: string) =>
          isOurFile(path) ? `${quote}${path}:${moves.get(place) ?? place}${quote}` : key,
      );
      if (moved !== settings) rewrite(join(codexHome, name), moved);
    }
  }
}
