import type { Invocation } from '@economizer/contracts/digest';
import { baseName, setOf } from '../digest/names';
import { resolveIn, type SimpleCommand } from './line';

export type CommandRole = Invocation['role'];

const readers = setOf(
  'cat head tail nl less more bat sed gsed awk gawk cut sort uniq tr jq yq xxd od hexdump strings tac diff cmp column ' +
    'base64 zcat Get-Content',
);
const searchers = setOf(
  'grep egrep fgrep zgrep rg ag ack find fd ls tree wc stat file which whereis type locate test [',
);
const editors = setOf('patch apply_patch applypatch cp mv ed');
const streamEditors = setOf('sed gsed perl');
const printers = setOf('echo printf');
const checkers = setOf(
  'pytest py.test unittest tox nox nosetests mypy pyright ruff flake8 pylint jest vitest mocha ava playwright cypress ' +
    'tsc eslint biome make cmake ninja ctest bazel mvn mvnw gradle gradlew sbt rspec rubocop rake phpunit phpstan ' +
    'gcc g++ cc clang clang++ rustc javac golangci-lint shellcheck xcodebuild py_compile compileall',
);
/** Programs whose first arguments name what they run. */
const launchers = setOf(
  'npm npx pnpm pnpx yarn bun bunx deno node tsx uv uvx poetry pipenv pdm hatch conda bundle composer cargo go dotnet ' +
    'swift mix just task python pypy py coverage ruby php perl bash sh zsh sudo xargs flutter dart zig django-admin',
);
const checkWord =
  /(^|[^a-z])(run_?)?(tests?|specs?|check|lint|build|vet|clippy|verify|typecheck|repro(duce)?)([^a-z]|$)/i;
const gitRoles = new Map<string, CommandRole>([
  ...['show', 'diff', 'blame', 'cat-file', 'log'].map((verb) => [verb, 'read'] as const),
  ...['grep', 'ls-files', 'status'].map((verb) => [verb, 'search'] as const),
  ['apply', 'edit'],
]);

const isOperand = (arg: string): boolean => arg[0] !== '-';

/** `python3.12` and `/usr/bin/python` are both `python`. */
export function familyOf(program: string): string {
  const name = baseName(program);
  return /^(?:python|pypy)(?=[\d.]+$)/.exec(name)?.[0] ?? name;
}

export const isInterpreter = (name: string): boolean =>
  /^(?:python|pypy|py|node|tsx|ruby|php|Rscript|(?:ba|z|da)?sh|pwsh|powershell)$/.test(name);

const managers = setOf(
  'git pip pip3 gem rustup apt apt-get apk dnf brew nvm pyenv docker docker-compose podman rails flask alembic prisma',
);

/** A program that builds, runs, installs or keeps a project's code. */
export const isToolchain = (name: string): boolean => launchers.has(name) || managers.has(name);

function editsInPlace(name: string, args: readonly string[]): boolean {
  return streamEditors.has(name) && args.some((arg) => /^(?:-[0a-hj-zE]{0,4}i|--in-place)/.test(arg));
}

function launchedRole(args: readonly string[]): CommandRole {
  const operands = args.filter(isOperand).slice(0, 3).map(baseName);
  if (operands.some((name) => /^(install|add|pip|remove|uninstall)$/.test(name))) return 'other';
  if (readers.has(operands[0] ?? '')) return 'read';
  if (searchers.has(operands[0] ?? '') && operands[0] !== 'test') return 'search';
  return operands.some((name) => checkers.has(name) || checkWord.test(name)) ? 'check' : 'other';
}

/** Programs that run a command given in their arguments: as the first operand, after `run` or `exec`, or further on. */
const wrappers = setOf('sudo doas xargs npx pnpx bunx uvx watch command xvfb-run');
const runners = setOf('npm pnpm yarn bun deno uv poetry pipenv pdm hatch conda bundle composer coverage');
const hosts = setOf('docker docker-compose podman kubectl nix devbox mise direnv');

const isTool = (word: string): boolean =>
  !/^(?:test|type|file)$/.test(word) &&
  [readers, searchers, printers, checkers, launchers].some((known) => known.has(familyOf(word)));

/** Where in its arguments the command begins that a program runs for its caller, or -1. */
export function innerCommandAt(name: string, args: readonly string[]): number {
  if (name === 'find') return args.findIndex((_, at) => /^-(?:exec|execdir|ok)$/.test(args[at - 1] ?? ''));
  const isRunner = runners.has(name) && /^(?:run|exec|dlx)$/.test(args[0] ?? '');
  if (!isRunner && !wrappers.has(name) && !hosts.has(name)) return -1;
  const from = isRunner ? 1 : 0;
  // A word after a flag may be the flag's value.
  const isProgram = (arg: string, at: number): boolean =>
    !hosts.has(name) && isOperand(arg) && isOperand(args[at - 1] ?? '');
  const found = args.findIndex((arg, at) => at >= from && (isTool(arg) || isProgram(arg, at)));
  return found >= 0 || hosts.has(name) ? found : args.findIndex((arg, at) => at >= from && isOperand(arg));
}

function gitRole(args: readonly string[]): CommandRole {
  const [verb = '', next] = args.filter((arg, at) => isOperand(arg) && !/^-[Cc]$/.test(args[at - 1] ?? ''));
  return verb === 'stash' && next === 'show' ? 'read' : (gitRoles.get(verb) ?? 'other');
}

export function roleOf({ program, args, writes }: Pick<SimpleCommand, 'program' | 'args' | 'writes'>): CommandRole {
  const name = familyOf(program);
  const toFile = writes !== undefined && !writes.startsWith('/dev/');
  if (editors.has(name) || editsInPlace(name, args)) return 'edit';
  if (readers.has(name)) return toFile ? 'edit' : 'read';
  if (printers.has(name)) return toFile ? 'edit' : 'other';
  // `test` is the shell's own; `bin/test` is a project's script.
  if (searchers.has(name) && (name !== 'test' || program === name)) return 'search';
  if (name === 'git') return gitRole(args);
  if (checkers.has(name) || checkWord.test(name)) return 'check';
  return launchers.has(name) || program.includes('/') ? launchedRole(args) : 'other';
}

/** The files that an edit changes, as far as its arguments tell. */
export function filesEditedBy(command: SimpleCommand): string[] {
  const name = familyOf(command.program);
  const operands = command.args.filter((arg) => arg !== '' && isOperand(arg));
  let files = command.writes === undefined ? [] : [command.writes];
  if (name === 'cp' || name === 'mv') files = operands.slice(-1);
  else if (name === 'tee') files = operands;
  else if (editsInPlace(name, command.args)) {
    files = operands.slice(Math.max(1, command.args.filter((arg) => arg === '-e').length));
  }
  return files.map((file) => resolveIn(command.folder, file));
}

/** `tee` edits where it is fed text from the line, and only keeps a log where it is fed a program's output. */
export function rolesOf(commands: readonly SimpleCommand[]): CommandRole[] {
  const roles = commands.map(roleOf);
  commands.forEach(({ program }, at) => {
    if (program !== 'tee') return;
    const feeder = commands[at - 1]?.program ?? 'cat';
    if (feeder === 'cat' || printers.has(feeder) || roles[at - 1] === 'edit') roles[at] = 'edit';
  });
  return roles;
}

/** Commands that neither work nor fail in a way that matters, and so do not decide what a line is. */
export function isFiller({ program }: SimpleCommand, role: CommandRole): boolean {
  return role === 'other' && /^(echo|printf|true|pwd|set|:|sleep)$/.test(program);
}
