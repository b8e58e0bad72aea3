// The library's public interface. It imports nothing, so the build ships it as it is.

export type LanguageName = 'python' | 'javascript' | 'typescript' | 'tsx' | 'go' | 'java' | 'rust';

export type Level = 'lossless' | 'comments' | 'docs' | 'paper' | 'max';

export type Transform =
  | 'blank-lines'
  | 'operator-spaces'
  | 'join-lines'
  | 'comments'
  | 'docstrings'
  | 'merge-imports'
  | 'remove-imports'
  | 'dedent'
  | 'rename-variables'
  | 'rename-functions'
  | 'rename-classes'
  | 'omit-table';

export interface Options {
  /** Default: `docs`. */
  level?: Level;
  /** Exactly these transforms, in place of a level. */
  transforms?: readonly Transform[];
}

export interface SourceFile {
  /** Its extension names the language. */
  path: string;
  text: string;
}

/** Offsets count UTF-16 code units from 0, as string indices do. Lines and columns count from 1. */
export interface Position {
  offset: number;
  line: number;
  column: number;
}

export interface PositionMap {
  /** Where a character of the minified text came from. */
  toOriginal(offset: number): Position;
  /** The original line on which each minified line starts. */
  readonly lines: number[];
  /** Each token's start in the minified text, and its start in the original. */
  readonly tokens: [minified: number, original: number][];
}

export interface Minified {
  path: string;
  language?: LanguageName;
  text: string;
  map: PositionMap;
  /** Why the file came back unchanged, or which transforms its language lacks. */
  note?: string;
}

/** The short names of one prompt. */
export interface Names {
  /** Original name to short name. */
  aliases: ReadonlyMap<string, string>;
  /** The lookup table, as a comment line to show with the text. Empty if nothing was renamed, or under `omit-table`. */
  table: string;
}

export interface TokenReport {
  /** cl100k tokens; `after` includes the lookup table. */
  before: number;
  after: number;
  /** What each transform saves on top of those before it, so that the figures add up to `before - after`. */
  transforms: { transform: Transform; saved: number }[];
}

export interface Block {
  path: string;
  search: string;
  replace: string;
}

export interface PatchOptions extends Options {
  /** The short names that the edits were written against, where several files shared them. */
  aliases?: ReadonlyMap<string, string>;
}

export interface Patched {
  path: string;
  /** Undefined for a file that the patch creates. */
  before: string | undefined;
  text: string;
  notes: string[];
}

export declare const levels: Readonly<Record<Level, readonly Transform[]>>;

/** A patch that was refused whole. Its message tells a model how to write it again. */
export declare class Refusal extends Error {
  readonly reason: 'format' | 'missing' | 'ambiguous' | 'syntax' | 'path' | 'unsafe';
}

export declare function minify(file: SourceFile, options?: Options): Promise<Minified & Names>;

/** Minifies the files of one prompt, which share their short names. */
export declare function minifyAll(
  files: readonly SourceFile[],
  options?: Options,
): Promise<Names & { files: Minified[] }>;

export declare function tokenReport(file: SourceFile, options?: Options): Promise<TokenReport>;

/** Reads SEARCH/REPLACE blocks out of a model's answer. */
export declare function parseBlocks(answer: string): Block[];

/** Applies edits to a file's text, in memory. */
export declare function patch(
  file: SourceFile,
  edits: readonly Omit<Block, 'path'>[],
  options?: PatchOptions,
): Promise<Patched>;

/** Applies blocks to the files under `root`: all of them, or none. */
export declare function patchFiles(
  root: string,
  blocks: readonly Block[],
  options?: PatchOptions & { dryRun?: boolean },
): Promise<Patched[]>;
