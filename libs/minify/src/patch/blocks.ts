import type { Block } from '../api';
import { linesOf, normalised } from '../syntax/text';
import { Refusal } from './refusal';

const opening = /^<{5,9} ?SEARCH\s*$/i;
const divider = /^={5,9}\s*$/;
const closing = /^>{5,9} ?REPLACE\s*$/i;
const fence = /^\s*(?:```|~~~)[\w+-]*\s*$/;

export const blockFormat = `path/to/file
<<<<<<< SEARCH
the lines to change
=======
the lines to put there
>>>>>>> REPLACE`;

const malformed = (problem: string): Refusal =>
  new Refusal('format', `${problem} Write each edit like this:\n${blockFormat}\n`);

/** Prose and code fences around the blocks are ignored. A block right after another is for the same file. */
export function parseBlocks(answer: string): Block[] {
  const blocks: Block[] = [];
  let heading: string | undefined;
  let body: string[] | undefined;
  for (const [index, line] of linesOf(normalised(answer)).entries()) {
    if (!body) {
      if (opening.test(line)) body = [];
      else if (closing.test(line) || opening.test(line.trim()))
        throw malformed(`The marker on line ${index + 1} is indented, or belongs to no block.`);
      else if (line.trim() && !fence.test(line)) heading = line;
    } else if (opening.test(line)) break;
    else if (closing.test(line)) {
      const path = heading === undefined ? blocks.at(-1)?.path : pathIn(heading);
      if (!path) throw malformed(`Block ${blocks.length + 1} has no file path on the line above it.`);
      const edit = halves(body, blocks.length + 1);
      // Any other block fails for want of such a file, but this one would create it.
      if (edit.search === '' && heading !== undefined && mayBeProse(heading, path))
        throw malformed(
          `Block ${blocks.length + 1} creates a file, and the line above it reads like prose. Put only the path there, in backticks.`,
        );
      blocks.push({ path, ...edit });
      heading = body = undefined;
    } else body.push(line);
  }
  if (body) throw malformed(`Block ${blocks.length + 1} has no ">>>>>>> REPLACE" line.`);
  if (blocks.length === 0) throw malformed('There is no SEARCH/REPLACE block.');
  return blocks;
}

function pathIn(heading: string): string {
  const bare = heading
    .trim()
    .replace(/^#+\s+/, '')
    .replace(/^(?:file|path):\s+/i, '')
    .replace(/:$/, '');
  return bare.replace(/^(?:\*\*)?`?(.*?):?`?(?:\*\*)?$/, '$1');
}

function mayBeProse(heading: string, path: string): boolean {
  return /\s/.test(path) ? !heading.includes(`\`${path}\``) : /^\w+:$/.test(heading.trim());
}

function halves(body: string[], number: number): Omit<Block, 'path'> {
  const candidates = body.flatMap((line, index) => (divider.test(line) ? index : []));
  // A heading in a docstring is underlined with the same sign.
  const [split, ...others] =
    candidates.length > 1 ? candidates.filter((index) => body[index]?.trim().length === 7) : candidates;
  if (split === undefined) throw malformed(`Block ${number} has no "=======" line.`);
  if (others.length > 0)
    throw malformed(`Block ${number} has several "=======" lines. Choose lines to change that hold none.`);
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  return { search: text(body.slice(0, split)), replace: text(body.slice(split + 1)) };
}
