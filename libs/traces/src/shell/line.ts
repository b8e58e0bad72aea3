import { posix } from 'node:path';
import { limits } from '@economizer/contracts/limits';
import { type Assignment, type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { baseName, setOf } from '../digest/names';
import { type Operator, plainCommands } from './plain';

/** One simple command, with what the rest of its line did to it. */
export interface SimpleCommand {
  /** Without wrappers that change nothing, such as `timeout 60`. */
  program: string;
  args: readonly string[];
  env: string[];
  /** Where it runs, after any `cd`. */
  folder: string;
  /** Where its standard output goes, if to a file. */
  writes?: string;
  /** What joins it to the command before. */
  operator: Operator;
}

export interface ShellLine {
  commands: SimpleCommand[];
  /** A command can fail and the line still exit with 0: it has a pipe, `;` or `||`. */
  hidesExit: boolean;
  /** It is no valid Bash, so its words may be anything. */
  malformed: boolean;
}

interface Shell {
  folder: string;
  exported: string[];
}

const maxNestedShells = 3;
const maxSubstitutions = 32;
const maxExported = 20;
const wrappers = setOf('env timeout time nohup nice exec stdbuf');
const shells = setOf('bash sh zsh dash');

const isSetting = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** Windows paths become `/C:/folder`, so that one set of rules serves all. */
export function portable(path: string): string {
  return /^[A-Za-z]:[\\/]/.test(path) ? `/${path.replaceAll('\\', '/')}` : path;
}

/** Joins a path to `folder`. The result is relative if both are. */
export function resolveIn(folder: string, path: string): string {
  if (path === '.' || path === folder) return folder;
  const joined = /^[/~$]/.test(path) || folder === '.' ? path : `${folder}/${path}`;
  return /(?:^|\/)\.{0,2}$|\.\/|\/\//.test(joined) ? posix.normalize(joined).replace(/(?<=.)\/$/, '') : joined;
}

/** The script of `bash -c SCRIPT`, given the words of that command. */
function nestedScript(words: readonly string[]): string | undefined {
  if (words.length < 3 || !shells.has(baseName(words[0] ?? ''))) return undefined;
  const flag = words.findIndex((word) => /^-[a-z]{0,3}c$/.test(word));
  return flag > 0 ? words[flag + 1] : undefined;
}

function settingOf({ name, value }: Assignment): string {
  return `${name}=${value.type === 'Word' ? value.value : ''}`;
}

function wordsOf(node: Command): string[] {
  const words = node.name ? [node.name.value] : [];
  for (const each of node.suffix) {
    if (each.type === 'Word') words.push(each.value);
    else if (each.type === 'Assignment') words.push(settingOf(each));
  }
  return words;
}

/** How many leading words only wrap the real command. */
function wrapperLength(words: readonly string[]): number {
  let at = 0;
  while (wrappers.has(words[at] ?? '')) {
    at++;
    while (/^(-|\d|[A-Za-z_]\w*=)/.test(words[at] ?? '')) at += /^-[usk]$/.test(words[at] ?? '') ? 2 : 1;
  }
  return at < words.length ? at : 0;
}

/** The parser's time grows with a line's length times the depth of its substitutions, so a flood of them is cut off. */
function withFewSubstitutions(text: string): string {
  let seen = 0;
  for (const { index } of text.matchAll(/[$<>]\(/g)) if (++seen > maxSubstitutions) return text.slice(0, index);
  return text;
}

class LineWalker {
  readonly line: ShellLine = { commands: [], hidesExit: false, malformed: false };
  private operator: Operator = ';';
  private depth = 0;

  script(text: string, shell: Shell): void {
    const plain = plainCommands(text);
    this.depth++;
    if (plain) {
      plain.forEach(({ operator, words, writes }) => {
        if (operator !== ';') this.operator = operator;
        this.run(words, shell.exported, writes, shell);
      });
    } else {
      const bounded = withFewSubstitutions(text);
      const script = parse(bounded);
      if (script.errors?.length || bounded !== text) this.line.malformed = true;
      this.walk(script, shell);
    }
    this.depth--;
  }

  private walk(node: SyntaxNode, shell: Shell): void {
    if (node.type === 'Command') {
      const settings = node.prefix.filter((each) => each.type === 'Assignment').map(settingOf);
      this.run(wordsOf(node), [...shell.exported, ...settings], outputFileOf(node), shell);
    } else if (node.type === 'Pipeline' || node.type === 'AndOr') {
      node.commands.forEach((each, at) => {
        if (at > 0) this.operator = node.type === 'AndOr' ? (node.operators[at - 1] ?? '&&') : '|';
        this.walk(each, shell);
      });
    } else if (node.type !== 'Word' && node.type !== 'HereDoc') {
      const scope = node.type === 'Subshell' ? { ...shell } : shell;
      forEachChild(node, (child) => this.walk(child, scope));
    }
  }

  private run(words: string[], settings: string[], writes: string | undefined, shell: Shell): void {
    let env = settings;
    if (wrappers.has(words[0] ?? '')) env = env.concat(words.splice(0, wrapperLength(words)).filter(isSetting));

    const script = nestedScript(words);
    const program = words.shift();
    if (script !== undefined && this.depth <= maxNestedShells) {
      this.script(script, { folder: shell.folder, exported: env });
    } else if (program === 'cd' || program === 'pushd') {
      const target = words.find((arg) => !arg.startsWith('-')) ?? '~';
      shell.folder = resolveIn(shell.folder, portable(target)).slice(0, limits.pathChars);
    } else if (program === 'export') {
      shell.exported = [...shell.exported, ...words.filter(isSetting)].slice(-maxExported);
    } else if (program !== undefined) {
      const { operator, line } = this;
      line.hidesExit ||= line.commands.length > 0 && operator !== '&&';
      line.commands.push({ program, args: words, env, folder: shell.folder, writes, operator });
      this.operator = ';';
    }
  }
}

function outputFileOf(node: Command): string | undefined {
  for (const redirect of node.redirects) {
    if (redirect.type !== 'Redirect' || (redirect.descriptor && redirect.descriptor.type !== 'FileDescriptor'))
      continue;
    if (/^>[>|]?$/.test(redirect.operator) && (redirect.descriptor?.value ?? 1) === 1) return redirect.target?.value;
  }
  return undefined;
}

/**
 * The commands of a shell line that starts in `folder`, with loops and conditions flattened.
 * `cd` and `export` show only in the commands after them.
 */
export function parseLine(text: string, folder = '.'): ShellLine {
  const walker = new LineWalker();
  walker.script(text, { folder, exported: [] });
  return walker.line;
}
