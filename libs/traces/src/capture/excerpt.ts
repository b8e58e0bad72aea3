import { stripVTControlCharacters } from 'node:util';
import type { CallEvent } from '@economizer/contracts/trace';
import { exceptionLine, failureCount, failureLines, isComplaintOf, linesOf } from '../digest/failure';
import type { ShellLine, SimpleCommand } from '../shell/line';
import { familyOf, innerCommandAt, isFiller, isInterpreter, isToolchain, roleOf, rolesOf } from '../shell/role';
import { scriptOf } from './arguments';
import { type CallWords, keptMessage } from './message';
import type { Workspace } from './workspace';

const maxLines = 3;
const maxLineChars = 240;
/** Failures show at the two ends of an output. This much of each is looked at. */
const windowChars = { failure: 12_000, complaint: 300 };

/** A sentence, as against a line of code or data. */
const prose = /^[\p{L}\p{N}[*][^=;{}<>\\|]* [^=;{}<>\\|]*[^=;{}<>\\|:(,]$/u;
const complains =
  /\b(?:not?|cannot|fail\w*|errors?|invalid|unknown|unable|missing|must|requir\w+|needs?|expected|denied|refused|unsupported|please|run|usage|timed out|killed|aborted|fault|terminated)\b|n't\b/i;
const codeLike = /\w\(|^(?:import|from|return|def|class|package|use|let|const|var|\d+)\b/;

const mayComplain = /^[\w./()-]{1,200}:(?:\d+:)? \S/m;

/** The whole lines within `chars` of either end. */
export function ends(output: string, chars: number): string {
  if (output.length <= 2 * chars) return output;
  const tail = output.indexOf('\n', output.length - chars);
  const head = output.slice(0, Math.max(0, output.lastIndexOf('\n', chars)));
  return tail < 0 ? head : head + output.slice(tail);
}

export const withoutColours = (text: string): string => (text.includes('\x1b') ? stripVTControlCharacters(text) : text);

/** Node and javac print the line of source at fault unindented, with a caret below it. */
function withoutPointedAt(lines: readonly string[]): string[] {
  return lines.filter((_, at) => !/^\s*\^+$/.test(lines[at + 1] ?? ''));
}

export function excerptOf(
  lines: readonly string[],
  workspace: Workspace,
  callWords: CallWords,
): Pick<CallEvent, 'excerpt' | 'withheldHash'> {
  const kept = lines.map((line) => keptMessage(workspace.localise(line.trim()), workspace.names, callWords));
  const texts = new Set(kept.map(({ text }) => text.slice(0, maxLineChars)));
  // The copy lets go of the whole output, which a slice of it would keep in memory.
  const excerpt = Buffer.from([...texts].join('\n')).toString();
  return kept[0]?.hash ? { excerpt, withheldHash: kept[0].hash } : { excerpt };
}

/** The first line of what a tool or harness said. Later lines tend to repeat the call's input. */
export function messageLines(output: string): string[] {
  return linesOf(output.slice(0, 2_000).trimStart()).slice(0, 1).filter(Boolean);
}

/** A build tool or a script of the project prints its own errors. Any other program may be showing somebody's text. */
function printsOwnErrors({ program, args }: SimpleCommand): boolean {
  const name = familyOf(program);
  return isInterpreter(name) ? !scriptOf(args).isInline : isToolchain(name) || /^[^/~].*\//.test(program);
}

/** A filter prints what it is fed, and a listing only names. */
function printsContents({ program, args, operator }: SimpleCommand): boolean {
  if (program === 'find') return args.includes('-exec');
  return (
    program === 'xargs' || (operator !== '|' && !/^(?:ls|tree|wc|stat|file|which|whereis|type|test|\[)$/.test(program))
  );
}

/** As `docker exec web cat a.py` does. */
function printsThroughAnother({ program, args }: SimpleCommand): boolean {
  const at = innerCommandAt(familyOf(program), args);
  return at >= 0 && /^(?:read|search)$/.test(roleOf({ program: args[at] ?? '', args: args.slice(at + 1) }));
}

/** Lines that cannot be a file's contents, for a shell line that both prints files and runs something. */
function certainErrorLines(lines: readonly string[], programs: readonly string[]): string[] {
  const traceback = lines.findLastIndex((line) => line.startsWith('Traceback (most recent call last)'));
  const raised = traceback < 0 ? undefined : lines.slice(traceback + 1).find((line) => /^\S/.test(line));
  return [
    ...lines.filter((line) => isComplaintOf(programs, line)),
    ...(raised !== undefined && exceptionLine.test(raised) ? [raised] : []),
    ...lines.filter((line, at) => /^\s+at \S/.test(lines[at + 1] ?? '') && exceptionLine.test(line)),
    ...lines.filter((line) => failureCount.test(line)),
  ];
}

/** The lines of a shell call's output that show a failure. What the command printed from files is never among them. */
export function errorLinesOf(line: ShellLine, output: string, failed: boolean): string[] {
  if (output === '' || !(failed || line.hidesExit)) return [];
  const roles = rolesOf(line.commands);
  const programs = line.commands.map(({ program }) => program);
  let runs = false;
  let reportsErrors = failed;
  let printsFiles = false;
  for (const [at, command] of line.commands.entries()) {
    const role = roles[at] ?? 'other';
    if (role === 'read' || role === 'search') printsFiles ||= printsContents(command);
    else if (command.program === 'read' || printsThroughAnother(command)) printsFiles = true;
    else if (role !== 'edit' && !isFiller(command, role)) {
      runs = true;
      reportsErrors ||= role === 'check' || printsOwnErrors(command);
    }
  }

  const text = ends(output, runs || failed ? windowChars.failure : windowChars.complaint);
  if (!runs && !failed && !mayComplain.test(text)) return [];
  let lines = linesOf(withoutColours(text));
  if (text.includes('^')) lines = withoutPointedAt(lines);
  let errorLines = lines.filter((each) => isComplaintOf(programs, each));
  if (runs)
    errorLines =
      printsFiles || !reportsErrors
        ? certainErrorLines(lines, programs)
        : [...failureLines(lines), ...(failed ? errorLines : [])];
  if (errorLines.length === 0 && failed && !printsFiles) {
    errorLines = lines
      .slice(-4)
      .filter((each) => prose.test(each) && !codeLike.test(each))
      .slice(-1)
      .filter((each) => complains.test(each));
  }
  return [...new Set(errorLines)].slice(0, maxLines);
}
