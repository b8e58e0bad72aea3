import { familyOf, innerCommandAt, roleOf } from '../shell/role';
import { elided, withoutPassword } from './values';

/** A flag, name, path or number. Code and prose have other characters. */
const plainWord = /^(?:[\p{L}\p{M}\p{N}_@%+=:,./~*?$^#[\]{}-]|\$\(pwd\)){0,200}$/u;
const pathWithSpaces = /^(?=.{1,200}$)(?=.*\/|.*\.\w{1,8}$)[\p{L}\p{M}\p{N}_./~-]+(?: [\p{L}\p{M}\p{N}_./~-]+){1,4}$/u;
const lineRange = /^(?:\d+(?:,[\d$]+)?[pqd]?;?){1,8}$/;

/** Programs whose first operand is a script or a pattern, and those whose operands are all text. */
const takesScript = /^(?:g?sed|[gm]?awk|perl|jq|yq|z?[ef]?grep|rg|ag|ack)$/;
const takesText = /^(?:echo|printf|tr|apply_?patch|eval)$/;
const interpreter = /^(?:python|pypy|py|node|tsx|ruby|php|Rscript|(?:ba|z|da)?sh|pwsh|powershell)$/;
/** Programs whose operands name files, packages, branches and scripts. */
const takesNames = new RegExp(
  '^(?:git|npm|pnpm|yarn|bun|deno|pip3?|uv|poetry|pipenv|pdm|hatch|conda|bundle|gem|composer|cargo|rustup|go|dotnet|' +
    'swift|mix|just|task|flutter|dart|zig|coverage|apt|apt-get|apk|dnf|brew|nvm|pyenv|' +
    'mkdir|rmdir|rm|touch|ln|chmod|tee|source|set|unset|sleep)$',
);

/** What may be kept of the arguments of any other program: none of these has the shape of a password. */
const flagName = /^(?:-[A-Za-z]{0,3}|--[a-z\d-]{0,40})$/;
const evidentPath = /^(?:\.{1,2}|(?:\.{0,2}|~|\$\w+)\/[^@:=]*|[^@:=-][^@:=]*\.[a-z]{1,5})$/;
const smallValue = /^(?:\d{0,3}|true|false|\$\{?[A-Za-z_]\w*\}?)$/;
const stockVerb =
  /^(?:[a-z]+[:_-])?(?:add|apply|build|check|clean|compile|compose|config|create|dev|down|exec|fix|fmt|format|gen|generate|help|init|install|lint|list|login|(?:make)?migrat(?:e|ions)|prepare|push|reset|run|seed|serve|setup|show|start|status|stop|sync|test|up|update|upgrade|version)$/;

/** A key may be in the query, and a webhook's key is its path. */
function withoutUrlKey(url: string): string {
  return url.replace(/(:\/\/.*?)[?#].*/, '$1').replace(/(:\/\/.*hooks?\b[^/]*\/).+/, `$1${elided}`);
}

/** A word is kept only if it is known to be harmless. */
export function plain(word: string, mayBePath: boolean): string {
  if (plainWord.test(word)) return word.includes('://') ? withoutUrlKey(word) : word;
  if (mayBePath && pathWithSpaces.test(word)) return word;
  return (/^-{0,2}[\w-]{1,40}=/.exec(word)?.[0] ?? '') + elided;
}

/** What follows a flag may be prose, which must not pass for a path with spaces. */
function nameAt(arg: string, at: number, args: readonly string[]): string {
  return plain(arg, at === 0 || args[at - 1]?.[0] !== '-' || arg[0] === '/');
}

const names = (args: readonly string[]): string[] => args.map(nameAt);

/** A test, a build or a task hands its arguments to the project's own code, where one may be a password. */
const values = (args: readonly string[]): string[] => names(args).map(withoutPassword);

/** Any word given to a program that we know nothing of may be a password. */
function unknownWord(word: string): string {
  if (flagName.test(word) || smallValue.test(word) || stockVerb.test(word)) return word;
  const [, flag, value = ''] = /^(--[a-z\d-]{1,40}=)([^-].*)$/s.exec(word) ?? [];
  if (flag !== undefined) return flag + unknownWord(value);
  if (evidentPath.test(word)) return plain(word, /^[./~]/.test(word));
  return (/^-[A-Za-z]|^https?:\/\/[\w.-]+(?::\d+)?\/(?!.*@)/.exec(word)?.[0] ?? '') + elided;
}

/** Whether the word after this flag is the flag's own, and so not yet the script. In doubt it is, and one more word stays. */
function takesValue(name: string, flag: string): boolean {
  if (flag.startsWith('--')) return /^--(?!(?:in-place|regexp|expression|files)$)[a-z-]+$/.test(flag);
  return (name.endsWith('awk') ? /^-[Fv]$/ : name === 'rg' ? /^-[gtTrE]$/ : /^-[dD]$/).test(flag);
}

function scriptArguments(name: string, args: readonly string[]): string[] {
  let scriptSeen = false;
  return args.map((arg, at) => {
    const flag = args[at - 1] ?? '';
    if (arg === '' || lineRange.test(arg)) {
      scriptSeen ||= /\D/.test(arg);
      return arg;
    }
    if (arg.startsWith('-')) return /^(?:-(?!e.)\w{0,8}|-i\.\w+|--[a-z-]*)$/.test(arg) ? arg : `-${elided}`;
    if (scriptSeen && !/^(?:-[a-z]*e|--(?:regexp|expression))$/.test(flag)) return nameAt(arg, at, args);
    const isBeforeScript =
      takesValue(name, flag) || args[at - 2]?.startsWith('--arg') || /^-i \.\w+$/.test(`${flag} ${arg}`);
    scriptSeen ||= !isBeforeScript;
    return elided;
  });
}

/** Keeps the options and the script or module that they lead to. What follows is the script's own. */
function interpreterArguments(args: readonly string[], isCheck: boolean): string[] {
  const inline = /^(?:-[A-Za-z]{0,3}[ce]|-[pr]|--eval|--print|-Command)$/;
  const script = args.findIndex((arg, at) => !arg.startsWith('-') && !/^-[WX]$/.test(args[at - 1] ?? ''));
  if (args[script - 1] === '-m') return [...names(args.slice(0, script)), ...keptCommand(args.slice(script))];
  return names(args).map((kept, at) => {
    if (script >= 0 && at > script) return isCheck ? withoutPassword(kept) : unknownWord(args[at] ?? '');
    if (/^(?:-[ce].{3}|--(?:eval|print)=)/.test(kept)) return `-${elided}`;
    return at === script && inline.test(args[at - 1] ?? '') ? elided : kept;
  });
}

function gitArguments(args: readonly string[]): string[] {
  const grep = args.indexOf('grep') + 1;
  if (grep > 0) return [...names(args.slice(0, grep)), ...scriptArguments('grep', args.slice(grep))];
  return names(args).map((kept, at) =>
    /^(?:-[a-z]?m|-[SG]|--grep|--message)$/.test(args[at - 1] ?? '')
      ? elided
      : kept.replace(/^(-[SG]|--(?:grep|message)=).+/, `$1${elided}`),
  );
}

function keptCommand([program = '', ...args]: readonly string[]): string[] {
  return [plain(program, true), ...keptArguments(program, args)];
}

/** The arguments that may leave the machine, with a mark for each of the others. Their paths are local already. */
export function keptArguments(program: string, args: readonly string[]): string[] {
  const name = familyOf(program);
  if (takesText.test(name)) return args.length > 0 ? [elided] : [];
  if (takesScript.test(name)) return scriptArguments(name, args);
  if (name === 'git') return gitArguments(args);
  const inner = innerCommandAt(name, args);
  if (inner >= 0) return [...values(args.slice(0, inner)), ...keptCommand(args.slice(inner))];
  const role = roleOf({ program, args });
  if (interpreter.test(name)) return interpreterArguments(args, role === 'check');
  if (role !== 'other') return role === 'check' ? values(args) : names(args);
  if (!takesNames.test(name)) return args.map(unknownWord);
  const passedOn = args.indexOf('--') + 1 || args.length;
  const runsTask = args[0] === 'run' || name === 'just' || name === 'task';
  return [...(runsTask ? values : names)(args.slice(0, passedOn)), ...args.slice(passedOn).map(unknownWord)];
}

/** The words of a command that its printed line leaves out, and that may be passwords. An error may repeat them. */
export function withheldWords(program: string, words: readonly string[], printed: string): string[] {
  const name = familyOf(program);
  if (takesText.test(name) || takesScript.test(name)) return [];
  return words
    .filter((word) => !/[\s/(]/.test(word))
    .flatMap((word) => word.replace(/^-[A-Za-z]/, '').split(/[:=%]/))
    .filter((word) => word.length >= 4 && !printed.includes(word));
}
