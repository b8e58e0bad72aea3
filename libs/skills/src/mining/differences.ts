import { absent, type Attempt, wordsOfError } from '../detectors/commands';

/** Options that change what is shown or selected, and so never cure anything. */
const incidental =
  /^(-[a-zA-Z]{1,2}|-j\d+|-Dtest=.*|--?(verbose|quiet|help|version|silent|no-pager|tb|color|reporter|grep|filter|run|tests?|lib|test(Path|Name)Patterns?)\b.*)$/;

/** How tools say that they were started in the wrong folder, other than by missing a file. */
const outsideProject = /\b(not (a|in|inside)|outside)\b.* (repository|project|workspace|module)/i;

/** Commands that only look, and so prepare nothing. */
const readOnly = /^git (status|diff|log|show|grep|blame|branch|rev-parse|ls-files)$/;

/** One way in which a command that worked differs from one that failed. */
export interface Difference {
  kind: 'launcher' | 'folder' | 'variables' | 'added-option' | 'removed-option' | 'setup' | 'other';
  /** The variables, or the option with its value. */
  words: string[];
  /** The error message points at it. */
  blamed: boolean;
  setup?: Attempt;
}

export const flagOf = (arg: string): string => arg.split(/[= ]/)[0] ?? arg;
const isOption = (arg: string): boolean => /^(--?[a-z]|\+[a-z]|\w+=)/i.test(arg);
export const isWork = ({ role }: Attempt): boolean => role === 'check' || role === 'other';

/** A command's options, each with its value, and its other arguments. A word that `other` has too is no value. */
function argumentsOf({ parsed: { rest } }: Attempt, other: Attempt): { options: string[]; operands: string[] } {
  const options: string[] = [];
  const operands: string[] = [];
  const shared = other.parsed.rest;
  for (let at = 0; at < rest.length; at++) {
    const [arg = '', next = '-'] = rest.slice(at, at + 2);
    const hasValue = /^-[^=]*$/.test(arg) && !next.startsWith('-') && (!shared.includes(next) || shared.includes(arg));
    if (isOption(arg)) options.push(hasValue ? `${arg} ${rest[++at]}` : arg);
    else operands.push(arg);
  }
  return { options, operands };
}

const matters = (option: string): boolean => !incidental.test(flagOf(option)) || /^-[cfpPw] /.test(option);

function argumentDifferences(failed: Attempt, worked: Attempt, named: readonly string[]): Difference[] {
  const [before, after] = [argumentsOf(failed, worked), argumentsOf(worked, failed)];
  const [had, has] = [before.options.map(flagOf), after.options.map(flagOf)];
  const differences: Difference[] = [];
  const add = (kind: Difference['kind'], option: string): void => {
    const blamed = named.includes(flagOf(option));
    if (blamed || (isWork(failed) && matters(option))) differences.push({ kind, words: [option], blamed });
  };
  for (const option of before.options) if (!has.includes(flagOf(option))) add('removed-option', option);
  for (const option of isWork(failed) ? after.options : []) {
    if (!before.options.includes(option)) add(had.includes(flagOf(option)) ? 'other' : 'added-option', option);
  }
  // In another folder, the same files have other paths.
  const isOtherInput = before.operands.some((each) => named.includes(each) && !after.operands.includes(each));
  if (isOtherInput && failed.folder === worked.folder) differences.push({ kind: 'other', words: [], blamed: false });
  return differences;
}

function differencesOf(failed: Attempt, worked: Attempt, successes: readonly Attempt[]): Difference[] {
  const named = wordsOfError(failed);
  const differences: Difference[] = [];
  const add = (kind: Difference['kind'], blamed = false, words: string[] = []): void =>
    void differences.push({ kind, words, blamed });

  if (worked.parsed.words !== failed.parsed.words) add('launcher', failed.missing !== undefined);
  const isMisplaced =
    failed.missing === undefined && [absent, outsideProject].some((words) => words.test(failed.error ?? ''));
  if (worked.folder !== failed.folder) add('folder', isMisplaced);
  const [had, has] = [failed.env.map(flagOf), worked.env.map(flagOf)];
  const added = worked.env.filter((each) => !had.includes(flagOf(each))).sort();
  const isNamed = added.some((each) => named.includes(flagOf(each)));
  if (added.length > 0) add('variables', isNamed, added);
  if (failed.env.some((each) => !worked.env.includes(each) && has.includes(flagOf(each)))) add('other');
  // No argument can help a program that was not found.
  if (failed.missing !== failed.parsed.program) differences.push(...argumentDifferences(failed, worked, named));
  const between = successes.slice(0, successes.indexOf(worked)).filter(({ step }) => step > failed.step);
  const prepares = (each: Attempt): boolean =>
    isWork(each) && each.line !== failed.line && !readOnly.test(each.parsed.words);
  const setups = isWork(failed) ? between.filter(prepares) : [];
  for (const setup of new Map(setups.map((each) => [each.line, each])).values()) {
    differences.push({ kind: 'setup', words: [], blamed: false, setup });
  }
  return differences;
}

/**
 * The change that made a command work: the only one, or the only one that the error points at. Where there are
 * several, nothing shows which of them helped. `successes` are the task's commands that worked, in order.
 */
export function causeOf(failed: Attempt, worked: Attempt, successes: readonly Attempt[]): Difference | undefined {
  const all = differencesOf(failed, worked, successes);
  const blamed = all.filter((each) => each.blamed);
  const suspects = blamed.length > 0 ? blamed : all;
  return suspects.length === 1 ? suspects[0] : undefined;
}

/** Whether the command that worked had a variable or a setup command that the failed one lacked. */
export function isPrepared(failed: Attempt, worked: Attempt, successes: readonly Attempt[]): boolean {
  return differencesOf(failed, worked, successes).some(({ kind }) => kind === 'variables' || kind === 'setup');
}
