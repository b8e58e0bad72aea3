import { posix } from 'node:path';
import { limits } from '@economizer/contracts/limits';
import type { ShellLine, SimpleCommand } from '../shell/line';
import { keptArguments, plain } from './arguments';
import { withoutSecrets } from './secrets';
import { elided, withoutPassword } from './values';
import type { Workspace } from './workspace';

const maxCommands = 24;
const maxArgs = 40;

const listOfFlags = /^\w+=(?:-[\w=./,-]+ ?){1,8}$/;

export function quote(word: string): string {
  return /^$|^#|[\s'"`\\;&|<>()]/.test(word) ? `'${word.replaceAll("'", String.raw`'\''`)}'` : word;
}

function printCommand(command: SimpleCommand, workspace: Workspace): string {
  const { program, env, folder, writes } = command;
  const settings = env.map((each) => {
    const local = workspace.localise(each, folder);
    const setting = withoutPassword(listOfFlags.test(local) ? local : plain(local, false));
    const value = setting.indexOf('=') + 1;
    return setting.slice(0, value) + quote(setting.slice(value));
  });
  const name = plain(workspace.localise(program, folder), true);
  const args = command.args.slice(0, maxArgs).map((arg) => workspace.localise(arg, folder));
  let printed = settings.length > 0 ? `${settings.join(' ')} ` : '';
  printed += quote(program.includes('/') && !name.includes('/') ? `./${name}` : name);
  for (const arg of keptArguments(program, args)) printed += ` ${quote(arg)}`;
  return writes === undefined ? printed : `${printed} > ${quote(plain(workspace.localise(writes, folder), true))}`;
}

function printMove(from: string, to: string, workspace: Workspace): string {
  const inside = workspace.relative(from) !== undefined && workspace.relative(to) !== undefined;
  return `cd ${quote(plain(inside ? posix.relative(from, to) : workspace.localise(to, from), true))} && `;
}

/**
 * Writes a shell line anew from its parsed commands, so that only what is chosen here can leave the machine.
 * Comments, heredocs, scripts, patterns, printed text and an unknown program's operands are not.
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
