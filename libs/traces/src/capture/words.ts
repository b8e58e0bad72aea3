import { elided } from '../digest/names';
import type { RepositoryNames } from './names';
import { commandWords, extensions } from './vocabulary/commands';
import { messageWords } from './vocabulary/messages';

/** What shows a word to be harmless in one place. */
export interface Allowed {
  names: RepositoryNames;
  vocabulary: ReadonlySet<string>;
  /** Also words joined from the vocabulary's, such as `test:unit`. Not where they would be hosts or branches. */
  compounds: boolean;
}

const maxWordChars = 300;

const smallNumber = /^\d{1,3}(?:\.\d{1,3})?(?:[smhkKMG%]|ms|[KMG]i?B)?$/;
const version = /^[v^~]?\d{1,2}(?:\.(?:0|[1-9]\d?|[x*])){1,2}$/;
/** Languages, standards and types that are named with a number, and the codes of compilers and linters. */
const numbered = new RegExp(
  String.raw`^(?:(?:python|pypy|pip|node|java|jdk|gcc|clang|php|ruby|go|net|django|c|gnu|[uif]|v|utf|UTF|u?int|float)(?:\+\+)?-?\d\d?(?:\.\d\d?)?|` +
    String.raw`java-\d\d?-openjdk(?:-a[mr][dm]64)?|py[23]\d\d?|es20\d\d|(?:TS|CS|MSB|NU|SC|RUF|PL[CERW]|[CEFW])\d{3,4}|HEAD[~^]\d{0,2}|[ugoa]?\+[rwx]{1,3}|` +
    String.raw`\+?(?:nightly|beta|stable)(?:-20\d\d-\d\d-\d\d)?|\+1\.\d\d(?:\.\d)?)$`,
);
const symbols = /^(?:[A-Za-z]|[^\p{L}\p{N}]{0,3})$/u;
const partBreak = /[-_*]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/;
/** Hosts are dotted too, so a dotted name needs a sign that it is code. */
const dottedCode = /^(?:django|javax?|System|os|sys|numpy|tests?)\.\w+\.|\.(?:settings\b|[A-Z][a-z]\w+$)/;
const localAddress = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0)$/;

function isInflected(word: string, vocabulary: ReadonlySet<string>): boolean {
  const stem = word.replace(/(?:ie[sd]|e[sd]|s|ing)$/, '');
  if (stem.length < 3 || stem === word) return false;
  return [stem, `${stem}e`, `${stem}y`, stem.replace(/(.)\1$/, '$1')].some((each) => vocabulary.has(each));
}

/** In small letters, in capitals, or with a capital first. */
function isTerm(word: string, vocabulary: ReadonlySet<string>): boolean {
  if (vocabulary.has(word)) return true;
  if (!/^(?:[A-Za-z][a-z']*|[A-Z]+)$/.test(word)) return false;
  const lower = word.toLowerCase();
  return vocabulary.has(lower) || isInflected(lower, vocabulary);
}

function isCompound(word: string): boolean {
  return word.split(partBreak).every((part) => part === '' || isTerm(part, messageWords) || numbered.test(part));
}

/** What follows a file's stem, such as `.test.ts`. Empty for a word that is no file's name. */
export function extensionOf(word: string): string {
  let start = word.length;
  for (let dot = word.lastIndexOf('.'); dot > 0; dot = word.lastIndexOf('.', dot - 1)) {
    if (!extensions.has(word.slice(dot + 1, start))) break;
    start = dot;
  }
  const extension = word.slice(start);
  // These end the names of hosts as well.
  return /\.(?:test|example)$/.test(extension) && !word.startsWith('.') ? '' : extension;
}

function isVariable(word: string): boolean {
  const name = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(word)?.[1];
  return name !== undefined && (/^(?:\w|[A-Z]+(?:_[A-Z]+)+|[A-Z]+PATH)$/.test(name) || isCompound(name));
}

function isModule(word: string, names: RepositoryNames): boolean {
  const parts = word.split('.');
  const isOwn = (part: string): boolean => names.has(part) || names.has(`${part}.py`) || names.has(`${part}.java`);
  if (parts.some((part) => names.has(`${part}.py`)) && parts.every(isOwn)) return true;
  return dottedCode.test(word) && parts.every((part) => isCompound(part) || isOwn(part));
}

function isHarmless(word: string, { names, vocabulary, compounds }: Allowed): boolean {
  if (names.has(word) || isTerm(word, vocabulary) || symbols.test(word)) return true;
  if (/\d|^\+|\^$/.test(word) && (numbered.test(word) || version.test(word))) return true;
  if (word.startsWith('$')) return isVariable(word);
  if (!word.includes('.')) return compounds && partBreak.test(word) && isCompound(word);
  const extension = extensionOf(word);
  const stem = word.slice(word.startsWith('.') ? 1 : 0, word.length - extension.length);
  if (stem.includes('.') || (extension === '' && !word.startsWith('.'))) return isModule(word, names);
  return /^[a-z]\d?$/.test(stem) || isCompound(stem);
}

/** Of a withheld name, the ends stay that tell what kind of thing it is. */
function outline(word: string): string {
  const extension = extensionOf(word);
  if (extension !== '') return (/^(?:test|check|repro(?:duce)?)[_-]/.exec(word)?.[0] ?? '') + elided + extension;
  return (word.startsWith('$') ? '$' : '') + elided + (/(?<=[a-z])(?:Error|Exception)$/.exec(word)?.[0] ?? '');
}

/** A name, or a list of them: `a.py::test_run`, `a.ts(3,1)`, `numpy==2.0`, `test:unit`. */
function keptList(word: string, allowed: Allowed): string {
  if (isHarmless(word, allowed)) return word;
  const [first = '', ...rest] = word.split(/([:,#[\]()]+|[=<>~!]=|[<>@])/);
  if (rest.length === 0) return outline(word);
  const isPlace = extensionOf(first) !== '' || localAddress.test(first);
  let kept = isHarmless(first, allowed) ? first : outline(first);
  if (!isPlace && (kept !== first || !allowed.compounds)) return elided;
  for (let at = 0; at < rest.length; at += 2) {
    const [separator = '', piece = ''] = [rest[at], rest[at + 1]];
    const isRelease = /[=<>@]/.test(separator) && (version.test(piece) || /^(?:\d\d?|latest|next)$/.test(piece));
    const isPosition = isPlace && at < 4 && /^\d{1,5}$/.test(piece);
    if (separator === '@' && !isRelease) return elided;
    if (!isRelease && !isPosition && !isHarmless(piece, allowed))
      return isPlace || /^(?:test|lint|build|check)$/.test(first) ? kept + separator + elided : elided;
    kept += separator + piece;
  }
  return kept;
}

function keptPath(path: string, allowed: Allowed): string {
  const parts = path.split(/[/\\]/);
  const last = parts.at(-1) ?? '';
  // Anything else with a slash may be a branch.
  if (!allowed.compounds && !/^[./~$]|\/$/.test(path) && extensionOf(last) === '' && !allowed.names.has(last))
    return elided;
  const inPath = allowed.compounds ? allowed : { ...allowed, compounds: true };
  const kept = parts.map((part) => keptList(part, inPath)).join(path.includes('/') ? '/' : '\\');
  return kept.includes(elided) ? kept.replace(/…(?:[/\\]…)+/g, elided) : kept;
}

/** A URL keeps its scheme, and a host only if that is this machine. */
function keptUrl(url: string): string {
  const [, scheme = '', host = '', port = '', rest = ''] = /^(\w+):\/\/([\w.]*)(:\d{1,5})?(.*)/s.exec(url) ?? [];
  if (!commandWords.has(scheme) && !/^(?:amqp|wss?|tcp)$/.test(scheme)) return elided;
  if (!localAddress.test(host) || !/^(?:\/[^@]*)?$/.test(rest)) return `${scheme}://${elided}`;
  return `${scheme}://${host}${port}${rest.length > 1 ? `/${elided}` : rest}`;
}

/** The word, with a mark in place of all that nothing shows to be harmless. */
export function keptWord(word: string, allowed: Allowed): string {
  if (allowed.vocabulary.has(word) || smallNumber.test(word) || allowed.names.has(word)) return word;
  if (word.length > maxWordChars) return elided;
  if (word.includes('://')) return keptUrl(word);
  return /[/\\]/.test(word) ? keptPath(word, allowed) : keptList(word, allowed);
}

/** Even a word of the vocabulary says too much as somebody's password, login or host. */
const privateLabel =
  /(?:pass(?:w(?:or)?d|phrase|code)?|secret|token(?!s|iz)|credentials?|creds)(?![a-z])|(?:key|pwd?|pin|cvv|otp|auth|salt|cookie|login|user(?:.?name)?|role|author|email|host(?:name)?)(?:_?\d+)?$/i;
const quantityLabel =
  /(?:^|[^a-z])(?:port|max|min|size|limit|timeout|count|lines?|errno|error|memory|workers|threads|depth|width|length|ms)(?![a-z])|[a-z](?:Timeout|Size|Port)|^PGPORT|^-n$/i;

export const isPrivateLabel = (label: string): boolean => label.length > 1 && privateLabel.test(label);

/** The value of the option or variable `label`. */
export function keptValue(label: string, value: string, allowed: Allowed): string {
  if (isPrivateLabel(label))
    return /^(?:true|false|on|off|[01]?)$/i.test(value) || localAddress.test(value) || isVariable(value)
      ? value
      : elided;
  return /^\d{4,6}(?:[smkKM]|ms)?$/.test(value) && quantityLabel.test(label) ? value : keptWord(value, allowed);
}
