import type { Invocation } from '@economizer/contracts/digest';
import { baseName, setOf } from '@economizer/traces/digest/names';

/** What a command runs, apart from its arguments. */
export interface ParsedCommand {
  /** As written, but `./bin/check` is `bin/check`. */
  program: string;
  /** The tool, however it is started: `jest` for `npx jest`, `bin/check` for `bash bin/check`. */
  tool: string;
  /** The words that start it, with any subcommand: `npx jest`, `npm run lint`. */
  words: string;
  /** Its subcommand, such as `run lint`, or nothing. */
  verb: string;
  /** The arguments after those words. */
  rest: readonly string[];
  /** `.` is the repository's root. */
  folder: string;
}

const interpreter = /^(?:python|pypy|py|node|tsx|ruby|perl|php|bash|sh|zsh|pwsh|Rscript)[\d.]*$/;
const runners = setOf('npx pnpx bunx uvx');
const runnersWith = { exec: setOf('bundle pnpm npm composer'), run: setOf('uv poetry pipenv pdm hatch') };
const dispatchers = setOf(
  'npm pnpm yarn bun deno make just task cargo go dotnet mix rake gradle gradlew mvn mvnw sbt bazel swift flutter ' +
    'git docker composer bundle poetry uv pip pip3 apt apt-get brew conda gem zig',
);
/** Subcommands that any program may have. */
const checkVerbs = setOf('test check build lint');
const takesFolderOption = setOf('git make go ninja npm pnpm yarn');
const folderOption = /^(-C|--(prefix|cwd|dir|directory))$/;
/** Options of an interpreter or a runner that leave the next word to name the tool, as `-c` and `--test` do not. */
const launchOption = /^(-[uBxy]|-[WX].*|--(yes|no|no-install|no-warnings|experimental-.*|max-old-space-size=.*))$/;
const takesValue = /^(-[cfFpPwWX]|-pl|--(filter|workspace|file))$/;
const word = /^:?[a-z][\w:-]*$/i;

function plainPath(path: string): string {
  return path[0] === '.' && path[1] === '/' && path.includes('/', 2) ? path.slice(2) : path;
}

/** Where the options that begin at `from`, with their values, end. */
function afterOptions(args: readonly string[], from: number, option: RegExp): number {
  let at = from;
  while (option.test(args[at] ?? '')) at += takesValue.test(args[at] ?? '') || /^\d+$/.test(args[at + 1] ?? '') ? 2 : 1;
  return at;
}

/** Takes an option such as `-C web` out of the arguments, and moves to the folder that it names. */
function takeFolder(parsed: ParsedCommand, name: string): void {
  const { rest, folder } = parsed;
  const at = rest.findIndex((arg) => arg === '--' || folderOption.test(arg));
  // After git's subcommand, `-C` means other things.
  if (at < 0 || rest[at] === '--' || (name === 'git' && at > 0)) return;
  parsed.rest = rest.toSpliced(at, 2);
  const inner = (rest[at + 1] ?? '').replace(/^\.\/|\/$/g, '');
  if (inner !== '.' && inner !== '')
    parsed.folder = folder === '.' || inner.startsWith('/') ? inner : `${folder}/${inner}`;
}

/** Takes the arguments that name the tool which the program starts. Returns where the options before them end. */
function takeTool(parsed: ParsedCommand, name: string): number {
  const { program, rest } = parsed;
  const isInterpreter = interpreter.test(name);
  const launches = isInterpreter || runners.has(name);
  const at = launches ? afterOptions(rest, 0, launchOption) : 0;
  const first = rest[at] ?? '-';
  const second = rest[at + 1];
  const namesSecond =
    first === 'exec' || first === 'run'
      ? runnersWith[first].has(name) && word.test(second ?? '')
      : isInterpreter && first === '-m';
  if (namesSecond && second !== undefined) {
    parsed.tool = plainPath(second);
    parsed.words = `${program} ${first} ${parsed.tool}`;
    parsed.rest = rest.toSpliced(at, 2);
  } else if (launches && !first.startsWith('-')) {
    parsed.tool = plainPath(first);
    parsed.words = `${program} ${parsed.tool}`;
    parsed.rest = rest.toSpliced(at, 1);
  }
  return at;
}

function takeVerb(parsed: ParsedCommand, from: number): void {
  const { tool, rest } = parsed;
  const dispatches = dispatchers.has(baseName(tool));
  const at = dispatches ? afterOptions(rest, from, /^(?:[-+][\w-]|\w+=)/) : from;
  const first = rest[at] ?? '';
  if (dispatches ? !word.test(first) : !checkVerbs.has(first)) return;
  const script = first === 'run' ? (rest[at + 1] ?? '') : '';
  const namesScript = word.test(script);
  parsed.verb = namesScript ? `run ${script}` : first;
  parsed.words += ` ${parsed.verb}`;
  parsed.rest = rest.toSpliced(at, namesScript ? 2 : 1);
}

export function parseCommand({ program: written, args, folder = '.' }: Invocation): ParsedCommand {
  const program = plainPath(written);
  const name = baseName(program);
  const parsed: ParsedCommand = { program, tool: program, words: program, verb: '', rest: args, folder };
  if (takesFolderOption.has(name)) takeFolder(parsed, name);
  takeVerb(parsed, takeTool(parsed, name));
  return parsed;
}
