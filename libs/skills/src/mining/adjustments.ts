import type { CommandPattern } from '@economizer/contracts/skills';
import { absent, type Attempt, wordsOfError } from '../detectors/commands';
import { literal } from '../detectors/expression';
import { isVerdict } from './jobs';
import type { Draft } from './wording';

/** Options that change what is shown or selected, and so never cure anything. */
const incidental =
  /^(-[a-zA-Z]{1,2}|-j\d+|-Dtest=.*|--?(verbose|quiet|help|version|silent|no-pager|tb|color|reporter|grep|filter|run|tests?|lib|test(Path|Name)Patterns?)\b.*)$/;

export const asWord = (text: string): string => `(^| )${literal(text)}( |$)`;
const asSetting = (text: string): string => `(^| )${literal(text.split('=')[0] ?? '')}( |=|$)`;

/** A check is known by its subcommand, since `npm test` may need what `npm view` does not. */
export function nameOf({ spelling: { tool, verb }, role }: Attempt): string {
  return role === 'check' && verb !== '' ? `${tool} ${verb}` : tool;
}

/** For "it fails one way and works another". `stale` is how the other way would fail once it is gone. */
function adjustment(name: string, wrong: CommandPattern, right: CommandPattern, stale?: string): Draft['detector'] {
  const failure: CommandPattern = { name, ...wrong, outcome: 'failed' };
  const gone: CommandPattern[] = stale ? [{ name, ...right, outcome: 'failed', error: stale }] : [];
  return {
    scope: [{ name }],
    confirm: [failure, { name, ...right, outcome: 'ok' }],
    contradict: [{ name, ...wrong, outcome: 'ok' }, ...gone],
    needed: [failure],
  };
}

function inFolder(name: string, from: string, to: string): Draft {
  const place = (folder: string): string => (folder === '`.`' ? 'the top folder' : folder);
  return {
    topic: ['folder', name, from],
    quotes: [name, from, to],
    say: (command = '', wrong = '', right = '') => `${command} fails in ${place(wrong)}; run it in ${place(right)}.`,
    detector: adjustment(name, { folder: from }, { folder: to }, `cd:.*[Nn]o such|cannot change to`),
  };
}

function withVariables(name: string, variables: string[]): Draft | undefined {
  const [first] = variables;
  if (first === undefined || variables.length > 3) return undefined;
  const detector = adjustment(name, { unless: asSetting(first) }, { command: asWord(first) });
  for (const other of variables.slice(1)) detector.confirm.push({ name, command: asWord(other), outcome: 'ok' });
  return {
    topic: ['variable', name, asSetting(first)],
    quotes: [name, variables.join(' ')],
    say: (command = '', settings = '') => `${command} fails here unless it is run with ${settings} set.`,
    detector,
  };
}

function withOption(name: string, option: string): Draft {
  const flag = option.split(' ')[0] ?? option;
  return {
    topic: ['option', name],
    quotes: [name, option],
    say: (command = '', needed = '') => `${command} fails here unless it is given ${needed}.`,
    detector: adjustment(
      name,
      { unless: asSetting(flag) },
      { command: asWord(option) },
      `(?i)(unrec|unkn).*${literal(flag)}`,
    ),
  };
}

function withoutOption(name: string, flag: string): Draft {
  return {
    topic: ['no option', name, flag],
    quotes: [name, flag],
    say: (command = '', option = '') => `${command} does not accept ${option} here; leave it out.`,
    detector: adjustment(name, { command: asSetting(flag) }, { unless: asSetting(flag) }),
  };
}

function afterSetup(name: string, setup: Attempt): Draft {
  const command = setup.line.split(' ').slice(setup.env.length).join(' ');
  const detector = adjustment(name, { notAfter: asWord(command) }, {});
  detector.confirm.push({ name: setup.spelling.tool, command: asWord(command), outcome: 'ok' });
  return {
    topic: ['setup', name],
    quotes: [name, command],
    say: (main = '', first = '') => `${main} fails here until ${first} has been run.`,
    detector,
  };
}

const flagOf = (arg: string): string => arg.split('=')[0] ?? arg;
const flagsOf = ({ spelling }: Attempt): string[] =>
  spelling.rest.filter((arg) => /^(--?[a-z]|\+[a-z]|\w+=)/i.test(arg)).map(flagOf);

/** The first option that only the working command has, with its value if that is a separate word. */
function addedOption(failed: Attempt, worked: Attempt): string | undefined {
  const had = flagsOf(failed);
  const { rest } = worked.spelling;
  const added = flagsOf(worked).filter((flag) => !had.includes(flag));
  const hasValue = (at: number): boolean =>
    /^-[^=]*$/.test(rest[at] ?? '') &&
    /^[^-]/.test(rest[at + 1] ?? '') &&
    !failed.spelling.rest.includes(rest[at + 1] ?? '');
  const at = rest.findIndex(
    (arg, index) =>
      added.includes(flagOf(arg)) && (!incidental.test(arg) || (/^-[cfpPw]$/.test(arg) && hasValue(index))),
  );
  return at < 0 ? undefined : rest.slice(at, hasValue(at) ? at + 2 : at + 1).join(' ');
}

/** What was changed, or done in between, to make the same command work. */
export function adjustmentOf(failed: Attempt, worked: Attempt, setup: Attempt | undefined): Draft | undefined {
  const name = nameOf(failed);
  const isCheckOrOther = failed.role === 'check' || failed.role === 'other';
  // After an edit, a check passes because of the edit, unless its error names what was changed in the command.
  const edited = isCheckOrOther && failed.missing === undefined && worked.edits !== failed.edits;
  const blamed = wordsOfError(failed);
  if (worked.folder !== failed.folder) {
    const misplaced = !isVerdict(failed) && (!edited || absent.test(failed.error ?? ''));
    return misplaced ? inFolder(name, failed.folder, worked.folder) : undefined;
  }
  const set = failed.env.map(flagOf);
  const added = worked.env.filter((each) => !set.includes(flagOf(each))).sort();
  const variables = withVariables(name, added);
  if (variables && (!edited || added.some((each) => blamed.includes(flagOf(each))))) return variables;

  const kept = flagsOf(worked);
  const refused = flagsOf(failed).find((flag) => !kept.includes(flag) && blamed.includes(flag));
  if (refused !== undefined) return withoutOption(name, refused);
  if (!isCheckOrOther || edited) return undefined;
  const option = addedOption(failed, worked);
  if (option !== undefined) return isVerdict(failed) ? undefined : withOption(name, option);
  return setup && afterSetup(name, setup);
}
