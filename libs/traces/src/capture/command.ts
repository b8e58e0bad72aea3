import { posix } from 'node:path';
import { limits } from '@economizer/contracts/limits';
import type { ShellLine, SimpleCommand } from '../shell/line';
import { familyOf } from '../shell/role';
import { withoutSecrets } from './secrets';
import type { Workspace } from './workspace';

/** Stands for text that stayed on the machine. */
export const elided = '…';

const maxCommands = 24;
const maxArgs = 40;

/** A flag, name, path or number. Code and prose have other characters. */
const plainWord = /^(?:[\p{L}\p{M}\p{N}_@%+=:,./~*?$^#[\]{}-]|\$\(pwd\)){0,200}$/u;
const pathWithSpaces = /^(?=.{1,200}$)(?=.*\/|.*\.\w{1,8}$)[\p{L}\p{M}\p{N}_./~-]+(?: [\p{L}\p{M}\p{N}_./~-]+){1,4}$/u;
const listOfFlags = /^\w+=(?:-[\w=./,-]+ ?){1,8}$/;
const lineRange = /^(?:\d+(?:,[\d$]+)?[pqd]?;?){1,8}$/;

/** Programs whose first operand is a script or a pattern, and those whose operands are all text. */
const takesScript = /^(?:sed|g?awk|perl|jq|yq|[ef]?grep|rg|ag|ack)$/;
const takesText = /^(?:echo|printf|tr|apply_?patch|eval)$/;
const interpreter = /^(?:python|pypy|node|deno|bun|ruby|php|Rscript|psql|mysql|sqlite3|(?:ba|z|da)?sh|pwsh|powershell)/;

export function quote(word: string): string {
  return /^$|^#|[\s'"`\\;&|<>()]/.test(word) ? `'${word.replaceAll("'", String.raw`'\''`)}'` : word;
}

/** A word is kept only if it is known to be harmless. */
function plain(word: string, mayBePath: boolean): string {
  if (plainWord.test(word)) return word.includes('://') ? word.replace(/[?#].*/, '') : word;
  if (mayBePath && pathWithSpaces.test(word)) return word;
  return (/^-{0,2}[\w-]{1,40}=/.exec(word)?.[0] ?? '') + elided;
}

function argumentsOf({ program, args, folder }: SimpleCommand, workspace: Workspace): string[] {
  const name = familyOf(program);
  if (takesText.test(name)) return args.length > 0 ? [elided] : [];
  const scripted = takesScript.test(name);
  let scriptSeen = !scripted;
  return args.slice(0, maxArgs).map((arg, at) => {
    const flag = args[at - 1] ?? '';
    if (scripted && (arg === '' || lineRange.test(arg))) {
      scriptSeen ||= /\D/.test(arg);
      return arg;
    }
    if (scripted && arg.startsWith('-')) return /^(?:-\w{0,8}|-i\.\w+|--[a-z-]*)$/.test(arg) ? arg : `-${elided}`;
    if (!scriptSeen || (/^(?:-[ce]|--eval)$/.test(flag) && (scripted || interpreter.test(name)))) {
      scriptSeen ||= !/^(?:-[gtv]|--(?:glob|type|include|exclude))$/.test(flag);
      return elided;
    }
    return plain(workspace.localise(arg, folder), !flag.startsWith('-') || arg.startsWith('/'));
  });
}

function printCommand(command: SimpleCommand, workspace: Workspace): string {
  const { program, env, folder, writes } = command;
  const settings = env.map((each) => {
    const local = workspace.localise(each, folder);
    const setting = listOfFlags.test(local) ? local : plain(local, false);
    const value = setting.indexOf('=') + 1;
    return setting.slice(0, value) + quote(setting.slice(value));
  });
  const name = plain(workspace.localise(program, folder), true);
  const words = [program.includes('/') && !name.includes('/') ? `./${name}` : name, ...argumentsOf(command, workspace)];
  const target = writes === undefined ? '' : ` > ${quote(plain(workspace.localise(writes, folder), true))}`;
  return [...settings, ...words.map(quote)].join(' ') + target;
}

function printMove(from: string, to: string, workspace: Workspace): string {
  const inside = workspace.relative(from) !== undefined && workspace.relative(to) !== undefined;
  return `cd ${quote(plain(inside ? posix.relative(from, to) : workspace.localise(to, from), true))} && `;
}

/**
 * Writes a shell line anew from its parsed commands, so that only what is chosen here can leave the machine.
 * Comments, heredocs, scripts, patterns and printed text are not.
 */
export function printLine({ commands, malformed }: ShellLine, start: string, workspace: Workspace): string {
  const kept = malformed ? commands.slice(0, 1).map((each) => ({ ...each, args: [elided] })) : commands;
  let line = '';
  let folder = start;
  for (const command of kept.slice(0, maxCommands)) {
    const joint = line === '' ? '' : command.joint === ';' ? '; ' : ` ${command.joint} `;
    const move = command.folder === folder ? '' : printMove(folder, command.folder, workspace);
    const printed = joint + withoutSecrets(move + printCommand(command, workspace));
    if (line.length + printed.length > limits.commandChars) return line || elided;
    line += printed;
    folder = command.folder;
  }
  return line;
}
