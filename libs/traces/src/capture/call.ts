import { limits } from '@economizer/contracts/limits';
import type { CallEvent } from '@economizer/contracts/trace';
import { elided } from '../digest/names';
import { count, type Fields, fields, integer, name, text } from '../fields';
import { parseLine, portable, resolveIn, type ShellLine } from '../shell/line';
import { filesEditedBy, roleOf } from '../shell/role';
import { inCommands, withheldWords } from './arguments';
import { printLine } from './command';
import { ends, excerptOf, messageLines, errorLinesOf, withoutColours } from './excerpt';
import { noteExisting } from './existing';
import { commandOf, filesOf, folderOf, kindOf, patchedFiles } from './tools';
import { keptWord } from './words';
import type { Workspace } from './workspace';

/** A finished tool call as the agent reports it, with everything in it that must not leave the machine. */
export interface RawCall {
  tool: string;
  /** The tool's arguments: an object, or the text of a tool that takes only text. */
  input: unknown;
  /** What the model was shown. For a shell, without the harness's own heading. */
  output: string;
  /** How much the model was shown, where that is not the length of `output`. */
  outputChars?: number;
  /** By default `failed` for an exit code other than 0, and otherwise `ok`. */
  status?: CallEvent['status'];
  exitCode?: number;
  /** By default what the tool's name suggests. */
  kind?: CallEvent['kind'];
  /** The agent's working folder, absolute. By default the workspace's root. */
  cwd?: string;
  entry?: CallEvent['entry'];
  at?: number;
  subagent?: string;
}

/** Only the start of a longer command is parsed; the rest is a heredoc's body. */
const parsedChars = 200_000;

/** A shorter argument may be in a message by chance. */
const shortestEcho = 6;

/** This much of each end of an output tells one failure from another. */
const comparedChars = 100_000;

function pathsOf(files: readonly string[], folder: string, exist: boolean, workspace: Workspace): string[] {
  const paths = new Set<string>();
  for (const file of files.slice(0, limits.pathsPerCall)) {
    const path = file.length > limits.pathChars || file.includes('\n') ? undefined : workspace.relative(file, folder);
    if (path === undefined) continue;
    if (exist) workspace.names.seenToExist(path);
    paths.add(Buffer.from(keptWord(path, inCommands(workspace.names))).toString());
  }
  return [...paths];
}

/** Errors and refusals quote the command that they are about. */
function withoutCommand(line: string, { commands }: ShellLine, printed: string): string {
  for (const { program, args } of commands) {
    if (args.every((arg) => printed.includes(arg))) continue;
    const starts = [args[0], "'", '"'].map((next = '') => line.indexOf(`${program} ${next}`));
    const at = Math.min(...starts.filter((index) => index >= 0));
    if (at < line.length) return `${line.slice(0, at)}${program} ${elided}`;
  }
  return line;
}

function describeShell(event: CallEvent, raw: RawCall, command: string, cwd: string, workspace: Workspace): void {
  const line = parseLine(command.slice(0, parsedChars), cwd);
  const [failed, refused] = [event.status === 'failed', event.status === 'refused'];
  const hidesErrors = line.hidesExit && command.includes('/dev/null');
  if (!refused && !hidesErrors) noteExisting(line, raw.output, failed, workspace);
  const [folder] = cwd === workspace.root ? ['.'] : pathsOf([cwd], cwd, false, workspace);
  if (folder !== undefined && folder !== '.') event.folder = folder;
  const sent = printLine(line, folder === undefined ? workspace.root : cwd, workspace);
  event.command = sent;
  event.fingerprint = workspace.calls.of([cwd, command]);

  if (/^apply_?patch$/.test(line.commands[0]?.program ?? '')) {
    event.kind = 'edit';
    describeFiles(event, patchedFiles(command), line.commands[0]?.folder ?? cwd, workspace);
  } else {
    const edit = line.commands.findLast(
      (each) => (each.writes !== undefined || each.program === 'sed') && roleOf(each) === 'edit',
    );
    if (edit) workspace.failures.noteEdit(filesEditedBy(edit));
  }

  const errorLines = refused ? messageLines(raw.output) : errorLinesOf(line, raw.output, failed);
  if (errorLines.length > 0) {
    const withheld = line.commands.flatMap(({ program, env, args }) => withheldWords(program, [...env, ...args], sent));
    const lines = errorLines.map((each) => withoutCommand(each, line, sent));
    Object.assign(event, excerptOf(lines, workspace, { sent, withheld: new Set(withheld) }));
  }
  if (failed || (errorLines.length > 0 && !refused))
    event.failureSet = workspace.failures.idOf(withoutColours(ends(raw.output, comparedChars)), errorLines);
}

/** By an edit's `paths`, in which the name of a new file is withheld: the paths as they are. */
const realPaths = new WeakMap<string[], string[]>();

/** From the root. They are for use on this machine only. */
export const pathsEditedBy = ({ paths }: CallEvent): string[] => (paths && realPaths.get(paths)) ?? [];

function describeFiles(event: CallEvent, files: readonly string[], folder: string, workspace: Workspace): void {
  const paths = pathsOf(files, folder, event.status === 'ok', workspace);
  if (paths.length > 0) event.paths = paths;
  if (event.kind !== 'edit') return;
  workspace.failures.noteEdit(files);
  realPaths.set(
    paths,
    files.flatMap((file) => workspace.relative(file, folder) ?? []),
  );
}

/** A tool's error may repeat its arguments, of which only the paths are sent. */
function withoutInput(output: string, input: Fields): string {
  const files = filesOf(input);
  return Object.values(input).reduce<string>(
    (message, value) => {
      if (typeof value !== 'string' || value === output || files.includes(value)) return message;
      const [firstLine = ''] = value.trimStart().split('\n', 1);
      return firstLine.length < shortestEcho ? message : message.replaceAll(firstLine, elided);
    },
    output.slice(0, parsedChars),
  );
}

function describeTool(event: CallEvent, raw: RawCall, input: Fields, cwd: string, workspace: Workspace): void {
  if (event.kind === 'read' || event.kind === 'edit') describeFiles(event, filesOf(input), cwd, workspace);
  const keys = Object.keys(input).sort();
  const values = keys.map((key) => text(input[key]) ?? JSON.stringify(input[key] ?? null));
  event.fingerprint = workspace.calls.of([
    `${event.tool} ${keys.join()} ${values.map(({ length }) => length).join()}`,
    ...values,
  ]);
  const errorLines = event.status === 'ok' ? [] : messageLines(withoutInput(raw.output, input));
  if (errorLines.length === 0) return;
  Object.assign(event, excerptOf(errorLines, workspace, { sent: '', withheld: new Set() }));
  if (event.status === 'failed') event.failureSet = workspace.failures.idOf('', errorLines);
}

/** The one way from a tool call to a trace. The event holds only words that something shows to be harmless. */
export function captureCall(raw: RawCall, workspace: Workspace): CallEvent {
  const tool = name(raw.tool) ?? 'unknown';
  const input = typeof raw.input === 'string' ? { command: raw.input } : fields(raw.input);
  const exitCode = integer(raw.exitCode);
  const event: CallEvent = {
    type: 'call',
    tool,
    kind: raw.kind ?? kindOf(tool, input),
    status: raw.status ?? (exitCode ? 'failed' : 'ok'),
    outputChars: count(raw.outputChars ?? raw.output.length),
  };
  if (exitCode !== undefined) event.exitCode = exitCode;
  if (raw.entry !== undefined) event.entry = raw.entry;
  if (raw.at !== undefined) event.at = raw.at;
  if (raw.subagent !== undefined) event.subagent = raw.subagent;

  const cwd = raw.cwd === undefined ? workspace.root : resolveIn(workspace.root, portable(raw.cwd));
  const command = event.kind === 'shell' ? commandOf(input) : undefined;
  if (command === undefined) describeTool(event, raw, input, cwd, workspace);
  else describeShell(event, raw, command, resolveIn(cwd, portable(folderOf(input) ?? '.')), workspace);
  return event;
}
