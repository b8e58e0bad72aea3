import { elided } from '../digest/names';
import { familyOf, innerCommandAt, isInterpreter, isToolchain, roleOf } from '../shell/role';
import type { RepositoryNames } from './names';
import { commandWords } from './vocabulary/commands';
import { type Allowed, isPrivateLabel, keptValue, keptWord } from './words';

/** Programs whose first operand is a script or a pattern, and those whose operands are all text. */
const takesScript = /^(?:g?sed|[gm]?awk|perl|jq|yq|z?[ef]?grep|rg|ag|ack)$/;
const takesText = /^(?:echo|printf|tr|apply_?patch|eval)$/;
const lineRange = /^(?:\d{1,5}(?:,(?:\d{1,5}|\$))?[pqd];?){1,8}$|^\d{1,3}$/;

const flagName =
  /^(?:-[A-Za-z]{0,4}|-[A-Za-z]?\d{1,3}|--(?:[a-z]{1,20}(?:[A-Z.-][a-z]{1,20}){0,6}\d{0,2})?|-Xm[sx]\d{1,5}[mgMG])$/;
/** The name in `--name=`, `-Dname=` or `NAME=`. Base64 has nothing after its equals signs. */
const settingName = /^(?:--?[A-Za-z][A-Za-z_.-]{0,50}|[A-Z][A-Z_]{0,50}\d?)=(?=[^=])/;

export const inCommands = (names: RepositoryNames): Allowed => ({ names, vocabulary: commandWords, compounds: true });

/** What `NAME=` or `--name=` is set to. It may be options in turn, as in `CFLAGS="-O2 -g"`. */
export function keptSetting(name: string, value: string, allowed: Allowed): string {
  const kept = keptValue(name, value, allowed);
  const holdsOptions = value.startsWith('-') && value.length < 300 && /(?:opts|options|flags|args)$/i.test(name);
  return `${name}=${holdsOptions ? operands(value.split(' '), allowed).join(' ') : kept}`;
}

function hasUnknownName(arg: string, allowed: Allowed): boolean {
  const name = /^--?([^=]{2,})|^([^=]+)=/.exec(arg)?.slice(1).join('');
  return name !== undefined && keptWord(name, { ...allowed, compounds: true }) !== name;
}

function keptArgument(arg: string, before: string, allowed: Allowed): string {
  // A password may look like a flag or a setting, whose names are otherwise sent whatever they are.
  if (before.startsWith('-') && !before.includes('=') && isPrivateLabel(before) && hasUnknownName(arg, allowed))
    return elided;
  const equals = arg.indexOf('=');
  if (equals > 0 && arg[equals + 1] !== '=') {
    const name = arg.slice(0, equals);
    const isName = settingName.test(arg) || (/^[\w.-]+$/.test(name) && keptWord(name, allowed) === name);
    if (isName) return keptSetting(name, arg.slice(equals + 1), allowed);
  }
  if (!arg.startsWith('-')) return keptValue(before.includes('/') ? '' : before, arg, allowed);
  if (flagName.test(arg) || commandWords.has(arg.slice(1))) return arg;
  // A short option with its value attached.
  if (!/^-[A-Za-z]/.test(arg)) return `-${elided}`;
  return arg.slice(0, 2) + (allowed.compounds && arg[1] !== 'p' ? keptWord(arg.slice(2), allowed) : elided);
}

const isNumber = (arg = ''): boolean => /^[+(]?\d+\)?$/.test(arg);

function operands(args: readonly string[], allowed: Allowed): string[] {
  const logsIn = (): boolean => args.some((arg) => /^(?:-u|--user(?:name)?)$/.test(arg));
  return args.map((arg, at) => {
    const before = args[at - 1] ?? '';
    // A long number may be written in groups.
    if (isNumber(arg) && (isNumber(before) || isNumber(args[at + 1]))) return elided;
    const mayBeLogin = before === '-p' ? logsIn() || !allowed.compounds : !allowed.compounds && /^-[aPw]$/.test(before);
    return keptArgument(arg, mayBeLogin ? '--password' : before, allowed);
  });
}

/** Whether the next word is this flag's value, and so not the script. In doubt it is, which withholds one more word. */
function takesValue(name: string, flag: string): boolean {
  if (flag.startsWith('--')) return /^--(?!(?:in-place|regexp|expression|files)$)[a-z-]+$/.test(flag);
  return (name.endsWith('awk') ? /^-[Fv]$/ : name === 'rg' ? /^-[gtTrE]$/ : /^-[dD]$/).test(flag);
}

function scriptArguments(name: string, args: readonly string[], allowed: Allowed): string[] {
  let scriptSeen = false;
  return args.map((arg, at) => {
    const flag = args[at - 1] ?? '';
    if (arg === '' || lineRange.test(arg)) {
      scriptSeen ||= /\D/.test(arg);
      return arg;
    }
    if (arg.startsWith('-')) return /^-i\.bak$/.test(arg) || flagName.test(arg) ? arg : `-${elided}`;
    if (scriptSeen && !/^(?:-[a-z]*e|--(?:regexp|expression))$/.test(flag)) return keptWord(arg, allowed);
    const isBeforeScript =
      takesValue(name, flag) || args[at - 2]?.startsWith('--arg') || /^-i \.\w+$/.test(`${flag} ${arg}`);
    scriptSeen ||= !isBeforeScript;
    return elided;
  });
}

/** Where an interpreter's arguments name its script or module, or hold the script itself. */
export function scriptOf(args: readonly string[]): { at: number; isInline: boolean } {
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !/^-[WX]$/.test(args[index - 1] ?? ''));
  return { at, isInline: at < 0 || /^(?:-[A-Za-z]{0,3}[ce]|-[pr]?|--eval|--print|-Command)$/.test(args[at - 1] ?? '') };
}

function interpreterArguments(args: readonly string[], allowed: Allowed): string[] {
  const { at: script, isInline } = scriptOf(args);
  if (args[script - 1] === '-m')
    return [...operands(args.slice(0, script), allowed), ...keptCommand(args.slice(script), allowed)];
  return operands(args, allowed).map((kept, at) => {
    if (/^(?:-[ce].{3}|--(?:eval|print)=)/.test(kept)) return `-${elided}`;
    return at === script && isInline ? elided : kept;
  });
}

function gitArguments(args: readonly string[], allowed: Allowed): string[] {
  const single = { ...allowed, compounds: false };
  const grep = args.indexOf('grep') + 1;
  if (grep > 0)
    return [...operands(args.slice(0, grep), single), ...scriptArguments('grep', args.slice(grep), allowed)];
  return operands(args, single).map((kept, at) =>
    /^(?:-[a-z]?m|-[SGbB]|--grep|--message)$/.test(args[at - 1] ?? '')
      ? elided
      : kept.replace(/^(-[SG]|--(?:grep|message)=).+/, `$1${elided}`),
  );
}

function keptCommand([program = '', ...args]: readonly string[], allowed: Allowed): string[] {
  return [keptWord(program, allowed), ...keptArguments(program, args, allowed)];
}

/** The arguments that may leave the machine, with a mark for each of the others. Their paths are local already. */
export function keptArguments(program: string, args: readonly string[], allowed: Allowed): string[] {
  const name = familyOf(program);
  if (takesText.test(name)) return args.length > 0 ? [elided] : [];
  if (takesScript.test(name)) return scriptArguments(name, args, allowed);
  if (name === 'git') return gitArguments(args, allowed);
  const inner = innerCommandAt(name, args);
  if (inner >= 0) return [...operands(args.slice(0, inner), allowed), ...keptCommand(args.slice(inner), allowed)];
  if (isInterpreter(name)) return interpreterArguments(args, allowed);
  const takesNames =
    isToolchain(name) || /^(?:mkdir|rmdir|rm|touch|tee|source|\.)$/.test(name) || roleOf({ program, args }) !== 'other';
  return operands(args, takesNames ? allowed : { ...allowed, compounds: false });
}

/** The words of a command that its printed line leaves out. An error may repeat them. */
export function withheldWords(program: string, words: readonly string[], printed: string): string[] {
  const name = familyOf(program);
  if (takesText.test(name) || takesScript.test(name)) return [];
  return words
    .filter((word) => !/\s/.test(word))
    .flatMap((word) => word.replace(/^-[A-Za-z]/, '').split(/[:=@]/))
    .filter((word) => word.length >= 4 && !printed.includes(word));
}
