import { crc32 } from 'node:zlib';
import { elided } from '../digest/names';
import type { RepositoryNames } from './names';
import { messageWords } from './vocabulary/messages';
import { type Allowed, isPrivateLabel, keptValue } from './words';

/** The failed call's own words: those in its trace event, and those withheld from it, which an error may repeat. */
export interface CallWords {
  sent: string;
  withheld: ReadonlySet<string>;
}

/** Error messages quote the code, the values and the commits that they are about. Single names stay; the rest goes. */
function withoutCode(line: string): string {
  return line
    .replace(
      /(\bassert(?:ion)?\b(?: failed)?|\b[Ee]xpected(?::|(?= [<[]))|invalid operation:|\b[\da-f]{7,40}(?=\.\.\. )).+/,
      `$1 ${elided}`,
    )
    .replace(/(?<![\w'"`])(?:'[^']*'|"[^"]*"|‘[^’]*’|`[^`]*(?:`|$))/g, (quoted) =>
      /^.[^\s(){};='"]{0,100}.$|^...$/u.test(quoted) ? quoted : `'${elided}'`,
    )
    .replace(/(?<!['‘])(?:[{;]|[[(]['"]| [:+-]?==?=? | [*+] |=>|\\n|(?<=\w)\((?![\d,s]*\))).*/, ` ${elided}`);
}

/** What a failed assertion quotes or counts is the value that it compared. */
const assertion = /(?<=\bAssert\w*(?: \[\w+\])?: ).+/;
const withoutValues = (text: string): string => text.replace(/(?<!\w)(?:'[^']*'|"[^"]*"|-?\d[\w.]*)/g, elided);

/** Cards and telephones have their numbers in groups, each of which would pass for a small number. */
const groupedNumber = /(?<![\w.:])[+(]?\d[\d.-]*\)?(?: \(?\d[\d.-]*\)?(?![\w.]*[a-z]))+/g;
const punctuated = /^([(['"`‘“<]{0,3})(.*?)([)\]'"`’”>,.:;!?]{0,4})$/s;
const counted = /^(?:failed|failing|failures?|passed|passing|errors?|problems?|tests?)\b/;
const variableName = /^[A-Z]+(?:_[A-Z]+)+$/;
const aboutVariable = /\b(?:environment|env|unbound) var|\b(?:not|be) set\b/i;

/** What the words beside it say that a word is. In a sentence, `password` or `user` is followed by other words too. */
function labelOf(word: string, isQuoted: boolean, before = '', after = ''): string {
  if (/^\d+$/.test(word) && counted.test(after)) return 'count';
  if (before.includes('/') || before.endsWith('Error:')) return '';
  return isQuoted || before.endsWith(':') || /^\d/.test(word) ? before.replace(/:$/, '') : '';
}

function keptInMessage(word: string, label: string, allowed: Allowed, { sent, withheld }: CallWords): string {
  if (withheld.has(word)) return elided;
  const [, name, value = ''] = /^([\w.-]+)=([^=].*)/.exec(word) ?? [];
  const kept = keptValue(label, name ?? word, allowed);
  const isOption = kept.includes(elided) && !isPrivateLabel(label) && sent.split(/[ =]/).includes(name ?? word);
  if (name === undefined) return isOption ? word : kept;
  return isOption || kept === name
    ? `${name}=${withheld.has(value) ? elided : keptValue(name, value, allowed)}`
    : elided;
}

/**
 * Four bits of a withheld name: enough to tell most failures apart, the same on every machine, and true of one in 16 of
 * any guesses. Paths give none, nor does a word with a digit. The words' bits are added, so that a word gives away no
 * more by coming up in many lines.
 */
function bitsOf(word: string): number {
  const name = word.replace(/.*[/\\][^:]*/, '');
  return /\d/.test(name) ? 0 : crc32(name) % 16;
}

/**
 * A line of an error, with a mark for each word that nothing shows to be harmless. A tool's message has names and values
 * in a few places. A line with unknown words in its sentence is somebody's own text, and ends at the second of them.
 */
export function keptMessage(
  line: string,
  names: RepositoryNames,
  callWords: CallWords,
): { text: string; hash: number } {
  const allowed = { names, vocabulary: messageWords, compounds: true };
  const chunks = withoutCode(line).replace(assertion, withoutValues).replace(groupedNumber, elided).split(/\s/);
  const namesVariable = aboutVariable.test(line);
  const kept: string[] = [];
  let [unknown, hash] = [0, 0];
  for (const [at, chunk] of chunks.entries()) {
    if (messageWords.has(chunk) && !callWords.withheld.has(chunk) && !chunks[at - 1]?.endsWith(':')) {
      kept.push(chunk);
      continue;
    }
    const [, open = '', word = '', close = ''] = punctuated.exec(chunk) ?? [];
    const label = labelOf(word, open !== '', chunks[at - 1], chunks[at + 1]);
    const isPrivate = callWords.withheld.has(word) || isPrivateLabel(label);
    const isVariable = namesVariable && !isPrivate && variableName.test(word);
    const shown = isVariable ? word : keptInMessage(word, label, allowed, callWords);
    if (shown !== word && !isPrivate) hash = (hash + bitsOf(word)) % 16;
    const isInSentence = shown === elided && open === '' && !close.includes(':') && /\p{L}/u.test(word);
    if (isInSentence && ++unknown === 2) {
      if (kept.at(-1) !== elided) kept.push(elided);
      break;
    }
    kept.push(open + shown + close);
  }
  return { text: kept.join(' '), hash };
}
