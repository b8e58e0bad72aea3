import type { CommandPattern } from '@economizer/contracts/skills';
import type { Attempt } from '../detectors/commands';
import { literal } from '../detectors/expression';
import type { Draft } from './wording';

/** Options that change what is shown or selected, and so never cure anything. */
const incidental =
  /^(-[a-zA-Z]{1,2}|--(verbose|quiet|help|version|silent|no-pager|tb|color|reporter|grep|filter)\b.*)$/;

const asWord = (text: string): string => `(^| )${literal(text)}( |$)`;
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
const flagsOf = ({ spelling }: Attempt): string[] => spelling.rest.filter((arg) => /^--?[a-z]/i.test(arg)).map(flagOf);

/** The first option that only the working command has, with its value if that is a separate word. */
function addedOption(failed: Attempt, worked: Attempt): string | undefined {
  const had = flagsOf(failed);
  const { rest } = worked.spelling;
  const added = flagsOf(worked).filter((flag) => !had.includes(flag));
  const hasValue = (at: number): boolean =>
    /^[^-]/.test(rest[at + 1] ?? '') && !failed.spelling.rest.includes(rest[at + 1] ?? '');
  const at = rest.findIndex(
    (arg, index) =>
      added.includes(flagOf(arg)) && (!incidental.test(arg) || (/^-[cfpP]$/.test(arg) && hasValue(index))),
  );
  return at < 0 ? undefined : rest.slice(at, hasValue(at) ? at + 2 : at + 1).join(' ');
}

/** What was changed, or done in between, to make the same command work. */
export function adjustmentOf(failed: Attempt, worked: Attempt, setup: Attempt | undefined): Draft | undefined {
  const name = nameOf(failed);
  if (worked.folder !== failed.folder) return inFolder(name, failed.folder, worked.folder);
  const set = failed.env.map(flagOf);
  const variables = withVariables(name, worked.env.filter((each) => !set.includes(flagOf(each))).sort());
  if (variables) return variables;

  const kept = flagsOf(worked);
  const blamed = failed.error?.split(/[\s'"`=,]+/) ?? [];
  const refused = flagsOf(failed).find((flag) => !kept.includes(flag) && blamed.includes(flag));
  if (refused !== undefined) return withoutOption(name, refused);
  if (failed.role !== 'check' && failed.role !== 'other') return undefined;
  const option = addedOption(failed, worked);
  if (option !== undefined) return withOption(name, option);
  return setup && afterSetup(name, setup);
}
