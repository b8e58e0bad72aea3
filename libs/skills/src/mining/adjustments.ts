import type { CommandPattern } from '@economizer/contracts/skills';
import { absent, type Attempt } from '../detectors/commands';
import { literal } from '../detectors/expression';
import { type Difference, flagOf, isWork } from './differences';
import { failedOnCode } from './substitutes';
import type { Draft } from './wording';

export const asWord = (text: string): string => `(^| )${literal(text)}( |$)`;
const asSetting = (text: string): string => `(^| )${literal(flagOf(text))}( |=|$)`;

/** A check is known by its subcommand, since `npm test` may need what `npm view` does not. */
export function nameOf({ parsed: { tool, verb }, role }: Attempt): string {
  return role === 'check' && verb !== '' ? `${tool} ${verb}` : tool;
}

/** A detector for a command that fails one way and works another. `stale` matches an outdated remedy's error. */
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
  detector.confirm.push({ name: setup.parsed.tool, command: asWord(command), outcome: 'ok' });
  return {
    topic: ['setup', name],
    quotes: [name, command],
    say: (main = '', first = '') => `${main} fails here until ${first} has been run.`,
    detector,
  };
}

/** The fact that the cause of a command's recovery suggests, if any. */
export function adjustmentOf(failed: Attempt, worked: Attempt, cause: Difference): Draft | undefined {
  const name = nameOf(failed);
  const { kind, words, blamed, setup } = cause;
  const [option = ''] = words;
  // After an edit, a check passes because of the edit, unless its error names what was changed in the command.
  const edited = isWork(failed) && failed.missing === undefined && worked.edits !== failed.edits;
  if (kind === 'folder') {
    const misplaced = !failedOnCode(failed) && (!edited || absent.test(failed.error ?? ''));
    return misplaced ? inFolder(name, failed.folder, worked.folder) : undefined;
  }
  if (kind === 'variables') return !edited || blamed ? withVariables(name, words) : undefined;
  if (kind === 'removed-option') return blamed ? withoutOption(name, flagOf(option)) : undefined;
  if (edited) return undefined;
  if (kind === 'added-option') return failedOnCode(failed) ? undefined : withOption(name, option);
  return setup && afterSetup(name, setup);
}
