/** Longer lines are data, and are looked at only this far. */
const lineChars = 300;

/** What a shell says when it cannot run a command. */
export const shellComplaint =
  /^(?:\S{0,80}\/)?(?:(?:ba|z|da)?sh|\(eval\)):.|^\S{1,200}: (?:command not found|not found$|No module named )/;

/** A test runner's count of failures. */
export const failureCount =
  /^(?:[=\s]*(?:[Tt]ests?(?: \w+)?: *)?(?:\d+ \w+, )*[1-9]\d* (?:failed|failing|failures?|errors?)\b|FAILED \(\w+=\d)/;

/** An exception as runtimes print it. Indented lines never count: they are a listing of source. */
export const exceptionLine =
  /^(?:E {2,}|Uncaught |Caused by: )?(?:(?:[\w$]+\.)*…?\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)|(?:\w+\.)+[A-Z]\w+: )/;

const diagnostic =
  /^(?:\S{1,200}:? ){0,2}(?:fatal error|error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?: |^\S+\.go:\d+:\d+: |^thread '.*panicked|^\[ERROR\] \S/;

const failedCheck =
  /^(?:FAIL(?:ED|URE)?\b|ERROR\b|BUILD FAILED|--- FAIL|not ok |test result: FAILED|npm (?:ERR!|error) |\S*make(?:\[\d+\])?: \*\*\*| {0,4}[●✕✖] \S)/;

const systemError =
  /^\S{1,200}: .*(?:No such file or directory|Permission denied|not permitted|Connection refused|(?:unrecognized|invalid|unknown) option)/;

/** A reader such as `head` stopped early, or a program remarks on something and goes on. */
const harmless = /Broken pipe|by signal 13|binary file matches|: warning: /;

/** From the most informative kind of line to the least. */
const failurePatterns = [shellComplaint, exceptionLine, diagnostic, systemError, failedCheck, failureCount];

/** Rules out most lines of output with one test. */
const mayShowFailure = /rror|ERR|xception|FAIL|fail|fatal|panic|not ok|\*\*\*|[●✕✖]|^\S+: /;

/** The start of a withheld word could pass for a word of the vocabulary. */
const wholeWords = (line: string): string => line.slice(0, Math.max(0, line.lastIndexOf(' ', lineChars)));

export function linesOf(text: string): string[] {
  return text.split(/[\r\n]+/).map((line) => (line.length > lineChars ? wholeWords(line) : line).trimEnd());
}

/** The lines that show a failure, the most informative first, and otherwise in their order. */
export function failureLines(lines: readonly string[]): string[] {
  const ranked: { line: string; rank: number }[] = [];
  for (const line of lines) {
    const rank =
      mayShowFailure.test(line) && !harmless.test(line)
        ? failurePatterns.findIndex((pattern) => pattern.test(line))
        : -1;
    if (rank >= 0) ranked.push({ line, rank });
  }
  return ranked.sort((a, b) => a.rank - b.rank).map(({ line }) => line);
}

/** Whether a line is an error message of one of these programs, as in `cat: x: No such file or directory`. */
export function isComplaintOf(programs: readonly string[], line: string): boolean {
  if (!line.includes(':')) return false;
  const isSource = (program: string): boolean =>
    line.startsWith(`${program}: `) || (program === 'git' && line.startsWith('fatal: '));
  return (shellComplaint.test(line) || programs.some(isSource)) && !harmless.test(line);
}

/** A word of two characters or more with a slash in it. */
const pathInText = /(?<![^\s'"`:(),=[\]])(?=[^\s'"`:(),=[\]/\\]*[/\\])[^\s'"`:(),=[\]]{2,}/g;

/** What stays the same when a failure recurs: its line without paths, hex, digits and the shell's own prefix. */
export function signatureOf(error: string): string {
  return error
    .replace(/^(?:\S*\/)?(?:(?:ba|z|da)?sh|\(eval\)): ?(?:(?:line )?\d+: )?|^E {2,}/, '')
    .replace(/^command not found: (\S+)$|^(\S+): not found$/, '$1$2: command not found')
    .replace(pathInText, '<path>')
    .replace(/\b0x[\da-f]+|\b(?=[a-f-]*\d)[\da-f][\da-f-]{5,}\b|\d+(?:\.\d+)*/gi, '#')
    .replace(/[=_-]{3,}|\s{2,}|[^\S ]/g, ' ')
    .trim()
    .slice(0, 160);
}
