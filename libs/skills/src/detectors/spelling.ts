import type { Invocation } from '@economizer/contracts/digest';

/** What a command runs, apart from its arguments. */
export interface Spelling {
  /** As written, but `./bin/check` is `bin/check`. */
  program: string;
  /** The tool, however it is started: `jest` for `npx jest`, `bin/check` for `bash bin/check`. */
  tool: string;
  /** The words that start it, with any subcommand: `npx jest`, `npm run lint`. */
  words: string[];
  /** Its subcommand, such as `run lint`, or nothing. */
  verb: string;
  /** The arguments after those words. */
  rest: string[];
  /** `.` is the repository's root. */
  folder: string;
}

const interpreter = /^(python|pypy|py|node|tsx|ruby|perl|php|bash|sh|zsh|pwsh|Rscript)[\d.]*$/;
const runner = /^(npx|pnpx|bunx|uvx)$/;
const runnerWithVerb = /^((bundle|pnpm|npm|composer) exec|(uv|poetry|pipenv|pdm|hatch) run)$/;
const dispatchers = new Set(
  (
    'npm pnpm yarn bun deno make just task cargo go dotnet mix rake gradle gradlew mvn mvnw sbt bazel swift flutter ' +
    'git docker composer bundle poetry uv pip pip3 apt apt-get brew conda gem zig'
  ).split(' '),
);
const takesFolderOption = /^(git|make|go|ninja|npm|pnpm|yarn)$/;
const folderOption = /^(-C|--(prefix|cwd|dir|directory))$/;
/** Options of an interpreter or a runner that leave the next word to name the tool, as `-c` and `--test` do not. */
const launchOption = /^(-[uBxy]|-[WX].*|--(yes|no|no-install|no-warnings|experimental-.*|max-old-space-size=.*))$/;
const takesValue = /^(-[cfFpPwWX]|-pl|--(filter|workspace|file))$/;
const word = /^:?[a-z][\w:-]*$/i;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function plainPath(path: string): string {
  return path.startsWith('./') && path.includes('/', 2) ? path.slice(2) : path;
}

/** Takes the leading options, with their values, out of `args`. */
function takeOptions(args: string[], option: RegExp): string[] {
  let at = 0;
  while (option.test(args[at] ?? '')) at += takesValue.test(args[at] ?? '') || /^\d+$/.test(args[at + 1] ?? '') ? 2 : 1;
  return args.splice(0, at);
}

/** Takes an option such as `-C web` out of `args`, and gives the folder that the command then works in. */
function takeFolder(name: string, args: string[], folder: string): string {
  const at = takesFolderOption.test(name) ? args.findIndex((arg) => arg === '--' || folderOption.test(arg)) : -1;
  // After git's subcommand, `-C` means other things.
  if (at < 0 || args[at] === '--' || (name === 'git' && at > 0)) return folder;
  const inner = (args.splice(at, 2)[1] ?? '').replace(/^\.\/|\/$/g, '');
  if (inner === '.' || inner === '') return folder;
  return folder === '.' || inner.startsWith('/') ? inner : `${folder}/${inner}`;
}

/** How many arguments it takes to name the tool that the program starts. */
function launchLength(name: string, [first = '-', second]: readonly string[]): number {
  if (interpreter.test(name)) {
    if (first === '-m') return second === undefined ? 0 : 2;
    return first.startsWith('-') ? 0 : 1;
  }
  if (runner.test(name)) return first.startsWith('-') ? 0 : 1;
  return second !== undefined && word.test(second) && runnerWithVerb.test(`${name} ${first}`) ? 2 : 0;
}

function verbLength(tool: string, [first = '', second = '']: readonly string[]): number {
  if (!dispatchers.has(baseName(tool))) return /^(test|check|build|lint)$/.test(first) ? 1 : 0;
  if (!word.test(first)) return 0;
  return first === 'run' && word.test(second) ? 2 : 1;
}

export function spellingOf(invocation: Invocation): Spelling {
  const program = plainPath(invocation.program);
  const name = baseName(program);
  const args = [...invocation.args];
  const folder = takeFolder(name, args, invocation.folder ?? '.');
  const options = interpreter.test(name) || runner.test(name) ? takeOptions(args, launchOption) : [];
  const launch = args.splice(0, launchLength(name, args)).map(plainPath);
  const tool = launch.at(-1) ?? program;
  if (dispatchers.has(baseName(tool))) options.push(...takeOptions(args, /^([-+][\w-]|\w+=)/));
  const verb = args.splice(0, verbLength(tool, args));
  const words = [program, ...launch, ...verb];
  return { program, tool, words, verb: verb.join(' '), rest: [...options, ...args], folder };
}
