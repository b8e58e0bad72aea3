import type { CommandPattern } from '@economizer/contracts/skills';
import { absent, type Attempt, wordsOfError } from '../detectors/commands';
import { literal } from '../detectors/expression';
import { asWord, nameOf } from './adjustments';
import type { Draft } from './wording';

const creators = new Map([
  ['mkdir', 'mkdir -p'],
  ['touch', 'touch'],
  ['cp', 'cp'],
]);

/** Inside the repository, and short enough for two of it to fit in one expression. */
const ownPath = /^(?!.*\.\.)[\w.][\w./-]{1,39}$/;

/** The operands of a command that created a path which the error names. That path is the last one. */
function createdOperands({ parsed: { program, rest } }: Attempt, named: readonly string[]): string[] | undefined {
  const isNamed = (path = ''): boolean => ownPath.test(path) && named.some((word) => `/${word}/`.includes(`/${path}/`));
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  if (program === 'cp')
    return rest.length === 2 && ownPath.test(rest[0] ?? '') && isNamed(rest[1]) ? operands : undefined;
  const made = operands.find(isNamed);
  return made === undefined ? undefined : [made];
}

/**
 * A command failed for want of a file or folder, the agent made it, and the failure went away. `isOwn`: the command is
 * a script that the task wrote, which other tasks name otherwise, so the fact is about the failure alone.
 */
export function creationFor(failed: Attempt, attempts: readonly Attempt[], isOwn: boolean): Draft | undefined {
  if (!absent.test(failed.error ?? '')) return undefined;
  const named = wordsOfError(failed);
  const creator = attempts.find(
    (each) =>
      creators.has(each.parsed.program) &&
      each.step > failed.step &&
      each.status === 'ok' &&
      each.folder === failed.folder &&
      createdOperands(each, named),
  );
  if (!creator) return undefined;
  const name = nameOf(failed);
  const retry = attempts.find((each) => each.step >= creator.step && nameOf(each) === name);
  if (!retry || retry.signature === failed.signature) return undefined;

  const { program } = creator.parsed;
  const operands = createdOperands(creator, named) ?? [];
  const path = operands.at(-1) ?? '';
  const [thing, command] = [`${literal(path)}\\b`, asWord(operands.join(' '))];
  const lacking = `(?i)\\b(no|not|cannot)\\b.*${thing}|${thing}.*\\b(no|not)\\b`;
  const failure: CommandPattern = { ...(!isOwn && { name }), outcome: 'failed', error: lacking };
  const present: CommandPattern = isOwn
    ? { name: program, outcome: 'failed', error: `${thing}.*exists` }
    : { name, folder: failed.folder, outcome: 'ok', notAfter: asWord(path) };
  return {
    topic: ['absent', failed.folder, path],
    quotes: [path, `${creators.get(program)} ${operands.join(' ')}`, failed.folder],
    say: (what = '', how = '', folder = '') =>
      `${what} does not exist until it is made; run ${how}${folder === '`.`' ? '' : ` in ${folder}`} before a command that needs it.`,
    detector: {
      scope: isOwn ? [] : [{ name }],
      confirm: [failure, { name: program, folder: failed.folder, command, outcome: 'ok' }],
      contradict: [present],
      needed: [failure],
    },
  };
}
