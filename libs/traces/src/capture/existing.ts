import type { ShellLine, SimpleCommand } from '../shell/line';
import { familyOf, isInterpreter } from '../shell/role';
import { scriptOf } from './arguments';
import { extensionOf } from './words';
import type { Workspace } from './workspace';

/** Programs that fail, or complain, unless their operands exist. Some take a script or a pattern first. */
const opensOperands = /^(?:cat|head|tail|nl|wc|ls|diff|stat|cp|mv|pytest)$/;
const opensLast = /^(?:g?sed|[gm]?awk|[ef]?grep|rg)$/;
const absent = /[Nn]o such|not found|[Cc]an(?:not|'t) (?:access|open|read|find|stat|cd)|does not exist/;
/** Complaints come first or last. */
const complaintChars = 400;

function operandsOpenedBy({ program, args, operator }: SimpleCommand): string[] {
  const name = familyOf(program);
  // A word after a long option may be the option's value.
  const isOperand = (arg: string, at: number): boolean => arg[0] !== '-' && !args[at - 1]?.startsWith('--');
  if (opensOperands.test(name)) return args.filter(isOperand);
  if (opensLast.test(name)) {
    // With no file, the last word is the pattern, which follows an option or an option's value.
    const hasFile = args.length > 1 && args.at(-2)?.[0] !== '-' && !/^(?:-[ABCFgmtTv]|--.*)$/.test(args.at(-3) ?? '');
    return hasFile && operator !== '|' ? args.slice(-1) : [];
  }
  if (!isInterpreter(name)) return [];
  const { at, isInline } = scriptOf(args);
  return isInline ? [] : args.slice(at, at + 1);
}

function pathsUsedBy(command: SimpleCommand): string[] {
  const { program, writes } = command;
  const paths = operandsOpenedBy(command).filter(
    (arg) => arg[0] !== '-' && (arg.includes('/') || extensionOf(arg) !== ''),
  );
  if (writes !== undefined) paths.push(writes);
  if (program.includes('/')) paths.push(program);
  return paths;
}

/** Notes the paths that a shell line shows to exist: it opened, ran or entered them, and nothing says that it could not. */
export function noteExisting({ commands }: ShellLine, output: string, failed: boolean, workspace: Workspace): void {
  const found: string[] = [];
  // A line that failed shows only that the shell got to its first folder.
  for (const command of failed ? commands.slice(0, 1) : commands) {
    if (command.operator === '||') break;
    const paths = failed ? [] : pathsUsedBy(command);
    if (command.folder !== workspace.root) paths.push('.');
    for (const path of paths) {
      const inside = workspace.relative(path, command.folder);
      if (inside !== undefined && workspace.names.lacks(inside)) found.push(inside);
    }
  }
  if (found.length === 0 || absent.test(output.slice(0, complaintChars))) return;
  if (output.length > complaintChars && absent.test(output.slice(-complaintChars))) return;
  for (const path of found) workspace.names.seenToExist(path);
}
