import { crc32 } from 'node:zlib';
import { limits } from '@economizer/contracts/limits';
import type { CallEvent } from '@economizer/contracts/trace';
import { count, type Fields, fields, integer, name } from '../fields';
import { parseLine, resolveIn, type ShellLine } from '../shell/line';
import { withheldWords } from './arguments';
import { printLine } from './command';
import { messageExcerpt, shellExcerpt } from './excerpt';
import { redacted, withoutSecrets } from './secrets';
import { commandOf, filesOf, folderOf, kindOf, patchedFiles } from './tools';
import { elided, withoutValues } from './values';
import { portable, type Workspace } from './workspace';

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
  at?: number;
  subagent?: string;
}

/** Only the start of a longer command is parsed; the rest is a heredoc's body. */
const parsedChars = 200_000;

/** A shorter argument may be in a message by chance. */
const shortestEcho = 6;

/** Enough to tell a task's calls apart, and too short to give their arguments away. */
const fingerprintOf = (text: string): string => crc32(text).toString(36);

function pathsOf(files: readonly string[], folder: string, workspace: Workspace): string[] {
  const paths = new Set<string>();
  for (const file of files.slice(0, limits.pathsPerCall)) {
    const path = file.length > limits.pathChars || file.includes('\n') ? undefined : workspace.relative(file, folder);
    if (path !== undefined) paths.add(Buffer.from(withoutSecrets(path).slice(0, limits.pathChars)).toString());
  }
  return [...paths];
}

/** A hash of a short password could be reversed by trying, so a short line's withheld words give only ten bits. */
function identityOf(command: string, printed: string): string {
  if (printed.includes(redacted)) return printed;
  const isShort = command.length < 300 && !command.includes('\n');
  return isShort && printed.includes(elided) ? `${printed} ${crc32(command) >>> 22}` : command;
}

/** Errors and refusals quote the command that they are about, or some of its words. */
function withoutWithheld(excerpt: string, { commands }: ShellLine, printed: string): string {
  let rest = excerpt;
  const withheld = new Set<string>();
  for (const { program, env, args } of commands) {
    for (const word of withheldWords(program, [...env, ...args], printed)) withheld.add(word);
    if (args.every((arg) => printed.includes(arg))) continue;
    const starts = [args[0], "'", '"'].map((next = '') => `${program} ${next}`);
    rest = rest.replace(/.+/g, (line) => {
      const at = Math.min(...starts.map((start) => line.indexOf(start)).filter((index) => index >= 0));
      return at < line.length ? `${line.slice(0, at)}${program} ${elided}` : line;
    });
  }
  return rest.replace(/[^\s'"`:=,]*[^\s'"`:=,.]/g, (word) => (withheld.has(word) ? elided : word));
}

function describeShell(event: CallEvent, raw: RawCall, command: string, cwd: string, workspace: Workspace): void {
  const line = parseLine(command.slice(0, parsedChars), cwd);
  const [folder] = cwd === workspace.root ? ['.'] : pathsOf([cwd], cwd, workspace);
  if (folder !== undefined && folder !== '.') event.folder = folder;
  event.command = printLine(line, folder === undefined ? workspace.root : cwd, workspace);
  event.fingerprint = fingerprintOf(`${folder ?? cwd} ${identityOf(command, event.command)}`);

  const excerpt =
    event.status === 'refused'
      ? messageExcerpt(raw.output, workspace)
      : shellExcerpt(line, raw.output, event.status === 'failed', workspace);
  if (excerpt !== undefined)
    event.excerpt = withoutValues(withoutWithheld(excerpt, line, event.command), event.command);
  if (/^apply_?patch$/.test(line.commands[0]?.program ?? '')) {
    event.kind = 'edit';
    event.paths = pathsOf(patchedFiles(command), line.commands[0]?.folder ?? cwd, workspace);
  }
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
  const paths = event.kind === 'read' || event.kind === 'edit' ? pathsOf(filesOf(input), cwd, workspace) : [];
  if (paths.length > 0) event.paths = paths;
  event.fingerprint = fingerprintOf(
    event.tool +
      JSON.stringify(
        Object.keys(input)
          .sort()
          .map((key) => [key, input[key]]),
      ),
  );
  const excerpt = event.status === 'ok' ? undefined : messageExcerpt(withoutInput(raw.output, input), workspace);
  if (excerpt !== undefined) event.excerpt = withoutValues(excerpt, paths.join(' '));
}

/** The one way from a tool call to a trace. The event holds no secret, no file's contents and no home folder's name. */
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
  if (raw.at !== undefined) event.at = raw.at;
  if (raw.subagent !== undefined) event.subagent = raw.subagent;

  const cwd = raw.cwd === undefined ? workspace.root : resolveIn(workspace.root, portable(raw.cwd));
  const command = event.kind === 'shell' ? commandOf(input) : undefined;
  if (command === undefined) describeTool(event, raw, input, cwd, workspace);
  else describeShell(event, raw, command, resolveIn(cwd, portable(folderOf(input) ?? '.')), workspace);
  return event;
}
