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
const takesFolderOption = /^(git|make|go|ninja|pnpm)$/;
const word = /^[a-z][\w:-]*$/i;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function plainPath(path: string): string {
  return path.startsWith('./') && path.includes('/', 2) ? path.slice(2) : path;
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
  let { args, folder = '.' } = invocation;
  if (args[0] === '-C' && args[1] !== undefined && takesFolderOption.test(name)) {
    const inner = args[1].replace(/^\.\/|\/$/g, '');
    if (inner !== '.' && inner !== '') folder = folder === '.' || inner.startsWith('/') ? inner : `${folder}/${inner}`;
    args = args.slice(2);
  }
  const launch = args.slice(0, launchLength(name, args)).map(plainPath);
  const tool = launch.at(-1) ?? program;
  const after = args.slice(launch.length);
  const verb = after.slice(0, verbLength(tool, after));
  const words = [program, ...launch, ...verb];
  return { program, tool, words, verb: verb.join(' '), rest: after.slice(verb.length), folder };
}
