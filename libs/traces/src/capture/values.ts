/** Stands for text that stayed on the machine. */
export const elided = '…';

/** No password rule allows fewer characters, and names such as `py311` and `E501` have no more. */
const shortestPassword = 6;

const pathOrUrl = /\/|::|\.[a-z]{1,5}(?::\d+)*$/;
const references = /^(?:\$\{?[A-Za-z_]\w*\}?|\$\(pwd\)|[:.])+$/;
/** A port, a size, a duration, a version or an address. */
const quantity = /^v?\d{1,5}(?:[.:,x-]\d{1,5})*(?:[a-z]{1,2}|%)?$/i;
const testName = /(?:^|[_.])(?:test|spec)s?[_.]|[_.](?:test|spec)s?$|Test[A-Z_]|[a-z]Tests?(?:[.#]|$)/;
const variableName = /^[A-Z]+\d?(?:_[A-Z\d]+)+$/;
/** Languages, platforms and types that are named with a number, and linters' codes. */
const numberedName =
  /^(?:(?:py|python|pypy|node|es|net|java|jdk|gnu|c\+\+|sqlite|django|flake|aarch|sha|base|oauth|u?int|float|complex)\d{1,4}|[A-Z]{1,3}\d{3,4})$/;

const isNamePart = (part: string): boolean =>
  /^(?:[\p{L}\p{M}…]*|\d{1,2})$/u.test(part) || /^(?=.*[a-z])[a-z\d+]{1,5}$/i.test(part) || numberedName.test(part);

/**
 * Password rules ask for a digit or a symbol, which few targets, profiles and modules have in their names. A password
 * of letters alone cannot be told from those.
 */
function mayBePassword(word: string): boolean {
  if (word.length < shortestPassword || !/[\d@#$%^&!?+~]/.test(word)) return false;
  // An e-mail address, or a login with its host.
  if (/\w@[^/]*$/.test(word) && !word.includes('://')) return true;
  if ([pathOrUrl, references, quantity, testName, variableName].some((harmless) => harmless.test(word))) return false;
  const parts = word.replace(/^[\^!+]|[$!?]$/g, '').split(/[_.:,=*[\]{}-]/);
  return !parts.every(isNamePart);
}

/** An operand, an option or `NAME=value`, with a mark in place of a value that may be a password. */
export function withoutPassword(word: string): string {
  const [label = ''] = /^[\w.-]+=(?!=)|^--.*|^-X.*|^-./.exec(word) ?? [];
  const value = word.slice(label.length);
  if (label.endsWith('=') && value.startsWith('-')) return label + value.split(' ').map(withoutPassword).join(' ');
  return mayBePassword(value) ? label + elided : word;
}

/** The words before and after a quotation that show it to be the name of something in the code or on the machine. */
const nameBefore =
  /\b(?:module(?: named)?|package|crate|from|import|name|attribute|argument|parameter|option|flag|variable|setting|fixture|script|target|task|goal|command|program|file|directory|path|open|stat|access|remove|type|class|function|method|property|member|symbol|reading|field|column|table|relation|label|mean)s?:? $/i;
const nameAfter =
  /^.:? (?:object|instance|is not (?:defined|recognized|set)|undeclared|(?:executable file |command )?not found)/;

function isName(quoted: string, before: string, after: string): boolean {
  if (/\w@/.test(quoted)) return false;
  if (variableName.test(quoted) || /^(?:--?[a-z][a-z-]*|[.~]{0,2}\/.*)$/.test(quoted)) return true;
  return nameBefore.test(before) || (nameAfter.test(after) && !mayBePassword(quoted));
}

const wordOrQuotation = /(?<![\w'"`])['"`‘]([^\s'"`’]+)(?=['"`’])|[^\s'"`‘’()[\]<>,=]*[^\s'"`‘’()[\]<>,=.:]/g;

/**
 * An error line without the data that it tells of. A quotation stays where it names something, and any other word
 * unless it may be a password or an e-mail address. `sent` is what leaves the machine anyway.
 */
export function withoutValues(line: string, sent: string): string {
  return line.replace(wordOrQuotation, (match: string, quoted: string | undefined, at: number) => {
    const after = line.slice(at + match.length);
    if (quoted !== undefined) {
      const stays = quoted.length <= 3 || sent.includes(quoted) || isName(quoted, line.slice(0, at), after);
      return stays ? match : match.charAt(0) + elided;
    }
    // The name of a program or an exception, by which the line is known for a failure.
    const isSpeaker = after.startsWith(':') && !match.includes('@');
    return !isSpeaker && mayBePassword(match) && !sent.includes(match) ? elided : match;
  });
}
