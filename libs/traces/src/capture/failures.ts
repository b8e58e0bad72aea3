import { signatureOf } from '../digest/failure';
import { baseName } from '../digest/names';
import { Serials } from './serials';

/** A line that lists one error or one failing test, in the forms of the usual compilers, linters and test runners. */
const listed = new RegExp(
  [
    String.raw`^ {0,2}[^\s:(]+(?::\d+|\(\d+,\d+\))(?::\d+)?:? +(?!warning|note)\S.*`,
    String.raw`^ +(?:\d+:\d+ +error|--> |\d+\) |[●✕✖×] |FAIL |Failed |--- FAIL).*`,
    String.raw`^(?:FAIL|ERROR|error|--- FAIL|not ok |\[ERROR\] |rspec |e: |[●✕✖×] |test \S+ \.\.\. FAILED|\[  FAILED  \]|\S+ > .* FAILED).*`,
  ].join('|'),
  'gm',
);
/** A runner's totals. More passes are progress too, where it stops at the first failure. */
const total =
  /(?<![\w.])\d+ (?:failed|failing|failures?|(?:previous )?errors?|problems?|issues?|offenses?|passed|passing)\b|\b(?:[Ff]ailures|[Ee]rrors|Failed|Passed|# fail)[:= ] *\d+/g;
/** In any other form, a line that tells of a fault or gives its place. Only their number counts: their text may be noise. */
const mention = /(?:\b(?:error|failed|failure)\b|\bline \d).*/gi;
const place = /(?<![\w.-])([\w.-]+\.\w+)(?::\[?|\()\d/;

/** Tells whether the failures of a conversation are the same, from all of their output, which stays on the machine. */
export class FailureSets {
  private readonly serials = new Serials();
  private edited: string[] = [];
  private last = { shape: '', lines: [] as string[], advances: 0 };

  noteEdit(paths: readonly string[]): void {
    this.edited = paths.map(baseName);
  }

  /** Equal for outputs that list the same errors and totals. `errorLines` are the lines chosen for the excerpt. */
  idOf(output: string, errorLines: readonly string[]): string {
    const lines = [...new Set(output.match(listed))];
    const shapes = [...lines, ...errorLines.filter((line) => !lines.includes(line))].map((line) => this.shapeOf(line));
    const shape = [...shapes.sort(), ...(output.match(total) ?? []), output.match(mention)?.length].join('\n');
    // Errors of one shape, in a list that `head` cuts short: the first is gone, and the others have moved up.
    const { last } = this;
    const [first = ''] = lines;
    const movedUp = last.lines.indexOf(first) > 0 && !lines.includes(last.lines[0] ?? '');
    this.last = { shape, lines, advances: shape === last.shape ? last.advances + Number(movedUp) : 0 };
    return this.serials.of([`${shape} ${this.last.advances}`]);
  }

  /** A test that fails with other values still fails. An error that follows the agent into each file it edits is one error. */
  private shapeOf(line: string): string {
    const start = line.slice(0, 300);
    const file = place.exec(start)?.[1] ?? '';
    const message = start.replace(place, '0').replace(/(assert|expected:).*/i, '$1');
    return signatureOf(this.edited.includes(file) ? message : `${file} ${message}`);
  }
}
