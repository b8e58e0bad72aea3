import { posix } from 'node:path';
import { limits } from '@economizer/contracts/limits';
import { elided } from '../digest/names';
import type { ShellLine, SimpleCommand } from '../shell/line';
import { inCommands, keptArguments, keptSetting } from './arguments';
import { keptWord } from './words';
import type { Workspace } from './workspace';

const maxCommands = 24;
const maxArgs = 40;

export function quote(word: string): string {
  return /^$|^#|[\s'"`\\;&|<>()]/.test(word) ? `'${word.replaceAll("'", String.raw`'\''`)}'` : word;
}

function printCommand(command: SimpleCommand, workspace: Workspace): string {
  const { program, env, folder, writes } = command;
  const allowed = inCommands(workspace.names);
  const settings = env.map((each) => {
    const value = each.indexOf('=') + 1;
    const setting = keptSetting(each.slice(0, value - 1), workspace.localise(each.slice(value), folder), allowed);
    return setting.slice(0, value) + quote(setting.slice(value));
  });
  const name = keptWord(workspace.localise(program, folder), allowed);
  const args = command.args.slice(0, maxArgs).map((arg) => workspace.localise(arg, folder));
  let printed = settings.length > 0 ? `${settings.join(' ')} ` : '';
  printed += quote(program.includes('/') && !name.includes('/') ? `./${name}` : name);
  for (const arg of keptArguments(program, args, allowed)) printed += ` ${quote(arg)}`;
  return writes === undefined
    ? printed
    : `${printed} > ${quote(keptWord(workspace.localise(writes, folder), allowed))}`;
}

function printMove(from: string, to: string, workspace: Workspace): string {
  const inside = workspace.relative(from) !== undefined && workspace.relative(to) !== undefined;
  const path = inside ? posix.relative(from, to) : workspace.localise(to, from);
  return `cd ${quote(keptWord(path, inCommands(workspace.names)))} && `;
}

/**
 * Writes a shell line anew from its parsed commands, so that only what is chosen here can leave the machine.
 * Comments, heredocs, scripts, patterns and printed text never are.
 */
export function printLine({ commands, malformed }: ShellLine, start: string, workspace: Workspace): string {
  const kept = malformed ? commands.slice(0, 1).map((each) => ({ ...each, args: [elided] })) : commands;
  let line = '';
  let folder = start;
  for (const command of kept.slice(0, maxCommands)) {
    const operator = line === '' ? '' : command.operator === ';' ? '; ' : ` ${command.operator} `;
    const move = command.folder === folder ? '' : printMove(folder, command.folder, workspace);
    const printed = operator + move + printCommand(command, workspace);
    if (line.length + printed.length > limits.commandChars) return line || elided;
    line += printed;
    folder = command.folder;
  }
  return line;
}
