import type { Minified, Names } from '@economizer/minify/api';
import { blockFormat } from '@economizer/minify/patch/blocks';

/** About 25,000 tokens of paths. */
const maxPaths = 2_500;

export const rankingInstructions =
  'You are given an issue and the paths of a repository. List the files that someone must read or change to resolve ' +
  'the issue, the most important first. Write at most 30 paths, one to a line, and nothing else.';

export function rankingPrompt(issue: string, paths: string[]): string {
  return `<issue>\n${issue}\n</issue>\n\n<paths>\n${paths.slice(0, maxPaths).sort().join('\n')}\n</paths>`;
}

/** The known paths in an answer, whatever numbers or marks stand around them, and then the others. */
export function reranked(paths: string[], answer: string): string[] {
  const known = new Set(paths);
  const named = answer
    .split('\n')
    .flatMap((line) => [line.trim(), ...line.split(/[\s`"',*]+/)].filter((word) => known.has(word)));
  return [...new Set([...named, ...paths])];
}

export const repairInstructions = `Resolve the issue by editing the repository's files. Make the smallest change that does so.

The files are shown minified: spaces, line breaks, comments, docstrings or imports may be left out, and names may be shortened. Your edits are carried back to the real files, which keep all that. Do not restore comments, docstrings or imports.

Write each edit as a block under its file's path:

${blockFormat}

- SEARCH quotes whole lines exactly as they are shown, and enough of them to match one place only.
- Write REPLACE with normal spacing and line breaks, as the language's usual formatter would. Indent it as the lines around it are shown.
- To create a file, leave SEARCH empty.
- If any block cannot be applied, none is.`;

export function repairPrompt(issue: string, { files, table }: Names & { files: Minified[] }, note?: string): string {
  const shown = files.map(({ path, text }) => `<file path=${JSON.stringify(path)}>\n${text}</file>`);
  return [table.trim(), ...shown, note, `<issue>\n${issue}\n</issue>`].filter(Boolean).join('\n\n');
}

export function retryPrompt(refusal: string, note?: string): string {
  return [`No file was changed. ${refusal}`, note, 'Send all the blocks again.'].filter(Boolean).join('\n\n');
}

export const cutOffAnswer =
  'The answer was cut off at its length limit, so it may lack blocks. Quote fewer lines in each, and leave out the prose.';
