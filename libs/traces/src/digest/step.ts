import type { Invocation, Step } from '@economizer/contracts/digest';
import type { CallEvent, CallKind } from '@economizer/contracts/trace';
import { parseLine, type SimpleCommand } from '../shell/line';
import { filesEditedBy, isFiller, type CommandRole, rolesOf } from '../shell/role';
import { failureLines, isComplaintOf, linesOf, signatureOf } from './failure';

const maxInvocations = 16;
const maxArgs = 40;

interface Classified {
  kind: CallKind;
  invocations: Invocation[];
  edited: string[];
  hidesExit: boolean;
  /** Its exit code 1 can mean no more than "nothing found" or "they differ". */
  exitOneIsOk: boolean;
}

const insideRepository = (path: string): boolean => !/^([/~$]|…$|\.\.(\/|$))/.test(path);

function invocationOf({ program, args, env, folder }: SimpleCommand, role: CommandRole): Invocation {
  return {
    program,
    args: args.slice(0, maxArgs),
    role,
    ...(env.length > 0 && { env }),
    ...(folder !== '.' && { folder }),
  };
}

function classify(command: string, folder = '.'): Classified {
  const { commands, hidesExit } = parseLine(command, folder);
  const roles = rolesOf(commands);
  const invocations: Invocation[] = [];
  const edited: string[] = [];
  const working: CommandRole[] = [];
  commands.forEach((each, at) => {
    const role = roles[at] ?? 'other';
    if (at < maxInvocations) invocations.push(invocationOf(each, role));
    if (!isFiller(each, role)) working.push(role);
    if (role !== 'edit') return;
    for (const file of filesEditedBy(each)) if (insideRepository(file) && !edited.includes(file)) edited.push(file);
  });

  const first = working[0];
  const looksOnly = working.every((role) => role === 'read' || role === 'search');
  let kind: CallKind = working.includes('edit') ? 'edit' : 'shell';
  if (looksOnly && (first === 'read' || first === 'search')) kind = first;
  const last = commands.at(-1);
  const compares = last?.program === 'diff' || last?.program === 'cmp' || last?.args[0] === 'diff';
  const exitOneIsOk = compares || roles.at(-1) === 'search' || (looksOnly && working.includes('search'));
  return { kind, invocations, edited, hidesExit, exitOneIsOk };
}

/** The line of a shell call's output that shows a failure, whatever its exit code. */
function shownFailure({ kind, invocations }: Classified, lines: string[]): string | undefined {
  if (kind !== 'read' && kind !== 'search') return failureLines(lines)[0];
  // What a read or a search prints is someone else's text.
  const programs = invocations.map(({ program }) => program);
  return lines.find((line) => isComplaintOf(programs, line));
}

/** Classifies a call. `turn` is the number of the request that made it. */
export function stepOf(call: CallEvent, turn: number): Step {
  const step: Step = { turn, tool: call.tool, kind: call.kind, status: call.status };
  if (call.exitCode !== undefined) step.exitCode = call.exitCode;
  if (call.subagent !== undefined) step.subagent = call.subagent;
  if (call.fingerprint !== undefined) step.fingerprint = call.fingerprint;
  if (call.polled) step.polled = true;
  if (call.outputChars > 0) step.outputChars = call.outputChars;

  const lines = call.excerpt ? linesOf(call.excerpt).filter(Boolean) : [];
  let edited = call.kind === 'edit' && call.status === 'ok' ? (call.paths ?? []) : [];
  let error = lines[0];
  if (call.command !== undefined) {
    const line = classify(call.command, call.folder);
    step.invocations = line.invocations;
    if (call.status !== 'refused') {
      const shown = lines.length > 0 ? shownFailure(line, lines) : undefined;
      if (call.status === 'ok' && (shown ?? call.failureSet) !== undefined && line.hidesExit) step.status = 'failed';
      else if (call.exitCode === 1 && shown === undefined && line.exitOneIsOk) step.status = 'ok';
      if (step.status === 'ok' && line.hidesExit && call.outputChars === 0) step.unproven = true;
      if (call.kind === 'shell') step.kind = line.kind;
      if (line.edited.length > 0) edited = line.edited;
      error = shown ?? lines.at(-1);
    }
  }

  if (edited.length > 0) step.edited = edited;
  if (step.status !== 'ok' && error !== undefined) {
    step.error = error.trim();
    step.signature = signatureOf(step.error);
    if (call.withheldHash && step.status === 'failed' && error === lines[0]) step.signature += ` ~${call.withheldHash}`;
  }
  if (step.status !== 'ok' && call.failureSet !== undefined) step.failureSet = call.failureSet;
  return step;
}
