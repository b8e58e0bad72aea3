import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** One simple command, with what the rest of its line did to it. */
export interface SimpleCommand {
  /** Without wrappers that change nothing, such as `timeout 60`. */
  program: string;
  args: string[];
  env: string[];
  /** Where it runs, after any `cd`. */
  folder: string;
  /** Where its standard output goes, if to a file. */
  writes?: string;
  /** Its input is another command's output, or text in the line. */
  fed: boolean;
}

export interface ShellLine {
  commands: SimpleCommand[];
  /** A command can fail and the line still exit with 0: it has a pipe, `;` or `||`. */
  hidesExit: boolean;
}

interface Shell {
  folder: string;
  exported: string[];
}

/** Sees every node of a line's syntax tree, with the folder that the shell is in there. */
export type NodeVisitor = (node: SyntaxNode, folder: string) => void;

const maxNestedShells = 3;
const wrappers = new Set(['env', 'timeout', 'time', 'nohup', 'nice', 'exec', 'stdbuf']);
const shells = new Set(['bash', 'sh', 'zsh', 'dash']);
const assignment = /^[A-Za-z_]\w*=/;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A path as seen from where `folder` is seen from. */
export function resolveIn(folder: string, path: string): string {
  const joined = /^[/~$]/.test(path) ? posix.normalize(path) : posix.join(folder, path);
  return joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined;
}

/** The script of `bash -c SCRIPT`, given the words of that command. */
export function nestedScript(words: readonly string[]): string | undefined {
  if (words.length < 3 || !shells.has(baseName(words[0] ?? ''))) return undefined;
  const flag = words.findIndex((word) => /^-[a-z]{0,3}c$/.test(word));
  return flag > 0 ? words[flag + 1] : undefined;
}

export function wordsOf(node: Command): string[] {
  const words = node.name ? [node.name.value] : [];
  for (const each of node.suffix) {
    if (each.type === 'Word') words.push(each.value);
    else if (each.type === 'Assignment') words.push(each.text);
  }
  return words;
}

/** How many leading words only wrap the real command. */
export function wrapperLength(words: readonly string[]): number {
  let at = 0;
  while (wrappers.has(words[at] ?? '')) {
    at++;
    while (/^(-|\d|[A-Za-z_]\w*=)/.test(words[at] ?? '')) at += /^-[usk]$/.test(words[at] ?? '') ? 2 : 1;
  }
  return at < words.length ? at : 0;
}

class LineWalker implements ShellLine {
  commands: SimpleCommand[] = [];
  hidesExit = false;
  private depth = 0;

  constructor(private readonly visit?: NodeVisitor) {}

  walk(node: SyntaxNode, shell: Shell, fed = false): void {
    if (this.depth === 0) this.visit?.(node, shell.folder);
    if (node.type === 'Command') return this.simple(node, shell, fed);
    if (node.type === 'Pipeline') {
      this.hidesExit ||= node.commands.length > 1;
      return node.commands.forEach((each, index) => this.walk(each, shell, fed || index > 0));
    }
    if (node.type === 'AndOr') this.hidesExit ||= node.operators.includes('||');
    else if (node.type === 'Script' || node.type === 'CompoundList') this.hidesExit ||= node.commands.length > 1;
    else if (node.type === 'For' || node.type === 'While' || node.type === 'If') this.hidesExit = true;
    else if (node.type === 'Word' || node.type === 'HereDoc' || node.type === 'Assignment') return;
    const scope = node.type === 'Subshell' ? { ...shell } : shell;
    forEachChild(node, (child) => this.walk(child, scope, fed));
  }

  private simple(node: Command, shell: Shell, fed: boolean): void {
    const all = wordsOf(node);
    const skipped = wrapperLength(all);
    const words = skipped > 0 ? all.slice(skipped) : all;
    const [program, ...args] = words;
    const env = [...shell.exported];
    for (const each of node.prefix) if (each.type === 'Assignment') env.push(each.text);
    if (skipped > 0) env.push(...all.slice(0, skipped).filter((word) => assignment.test(word)));

    const script = nestedScript(words);
    if (script !== undefined && this.depth < maxNestedShells) {
      this.depth++;
      this.walk(parse(script), { folder: shell.folder, exported: env }, fed);
      this.depth--;
    } else if (program === 'cd' || program === 'pushd') {
      shell.folder = resolveIn(shell.folder, args.find((arg) => !arg.startsWith('-')) ?? '~');
    } else if (program === 'export') {
      shell.exported = [...shell.exported, ...args.filter((arg) => assignment.test(arg))].slice(-20);
    } else if (program !== undefined) {
      const command: SimpleCommand = { program, args, env, folder: shell.folder, fed };
      for (const redirect of node.redirects) {
        if (redirect.type !== 'Redirect') command.fed = true;
        else if (/^>[>|]?$/.test(redirect.operator) && !redirect.descriptor) command.writes = redirect.target?.value;
      }
      this.commands.push(command);
    }
  }
}

/** The commands of a shell line that starts in `folder`. `cd` and `export` show only in the commands after them. */
export function parseLine(text: string, folder = '.', visit?: NodeVisitor): ShellLine {
  const walker = new LineWalker(visit);
  walker.walk(parse(text), { folder, exported: [] });
  return walker;
}
