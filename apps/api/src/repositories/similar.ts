const shown = 3;
const leastLikeness = 0.5;

function pairsOf(text: string): Set<string> {
  return new Set(Array.from(text.slice(1), (_, index) => text.slice(index, index + 2)));
}

/** Dice's coefficient of the texts' pairs of letters, from 0 to 1. */
function likeness(one: string, other: string): number {
  const [ours, theirs] = [pairsOf(` ${one} `), pairsOf(` ${other} `)];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

const nameOf = (repo: string): string => repo.slice(repo.lastIndexOf('/') + 1);

/** Those that a mistyped key may mean. All keys of an organisation begin alike, so the last part counts as much as the whole. */
export function similarRepositories(typed: string, known: readonly string[]): string[] {
  return known
    .map((repo) => ({ repo, score: (likeness(typed, repo) + likeness(nameOf(typed), nameOf(repo))) / 2 }))
    .filter(({ score }) => score >= leastLikeness)
    .sort((a, b) => b.score - a.score)
    .slice(0, shown)
    .map(({ repo }) => repo);
}
