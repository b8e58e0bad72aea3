import type { Invocation, Step } from '@economizer/contracts/digest';
import { baseName } from '@economizer/traces/digest/names';
import { type Spelling, spellingOf } from './spelling';

export const lineChars = 160;
const none = [] as const;

/** One command or failed tool call, as a detector sees it. */
export interface Command {
  /** Every name that it answers to. */
  names: string[];
  line: string;
  folder: string;
  /** Of the whole call: a shell does not say which command of a line failed. */
  status: Step['status'];
  /** The one of its names that was not found. */
  missing?: string;
  error?: string;
  signature?: string;
}

/** A command with all that the miner needs to compare it with another. */
export interface Attempt extends Command {
  spelling: Spelling;
  role: Invocation['role'];
  env: readonly string[];
  step: number;
  /** How many calls had edited files when it ran. */
  edits: number;
}

export const absent =
  /not found|no such|no module named|not recognized|missing script|no rule to make|can't open|cannot find|could not find|does not (exist|contain)|no matching|ENOENT|(unknown|not a \w+) (command|task)/i;
const shell = /^(?:\S*\/)?(?:(?:ba|z|da)?sh|\(eval\)):/;

export function wordsOfError({ error = '' }: Pick<Command, 'error'>): string[] {
  return error.split(/[\s'"`‘’,=]+/).map((each) => each.replace(/[:.]+$/, ''));
}

/** Which part of a command an error says does not exist. */
function missingPart({ program, tool, words, verb }: Spelling, error: string): string | undefined {
  if (!absent.test(error)) return undefined;
  const named = wordsOfError({ error });
  const names = (part: string): boolean =>
    named.some((each) => each === part || (part.includes('/') && each.endsWith(`/${part.replace(/^\.\//, '')}`)));
  // `sed: x: No such file` names sed as the speaker, while `sed: not found` names it as what is missing.
  const speaks = error.startsWith(`${program}: `) && !/^\S+ (command )?not found$/.test(error);
  const fromShell = shell.test(error) || /not found$|not recognized as/.test(error);
  if (fromShell && !speaks && names(program) && (verb === '' || !names(verb))) return program;
  if (verb !== '' && names(verb.replace(/^run /, ''))) return words;
  return tool !== program && names(tool) ? tool : undefined;
}

function namesOf({ program, tool, words, verb }: Spelling): string[] {
  const names = [tool];
  const name = baseName(tool);
  if (words === name) return names;
  for (const each of [program, name, words, verb === '' ? tool : `${tool} ${verb}`]) {
    if (!names.includes(each)) names.push(each);
  }
  return names;
}

/** Joined piece by piece, which copies nothing until a detector reads the line. */
function lineOf({ program, words, rest }: Spelling, { role, env }: Invocation): string {
  // The operands of reads, searches and edits differ in every task and teach nothing.
  const teaches = role === 'check' || role === 'other' || program === 'cp';
  let line = env?.length ? `${env.join(' ')} ${words}` : words;
  for (const arg of rest) if (teaches || arg[0] === '-') line += ` ${arg}`;
  return line.length > lineChars ? line.slice(0, lineChars) : line;
}

function attemptOf(invocation: Invocation, { status, error, signature }: Step, step: number, edits: number): Attempt {
  const spelling = spellingOf(invocation);
  return {
    names: namesOf(spelling),
    line: lineOf(spelling, invocation),
    folder: spelling.folder,
    status,
    missing: status === 'failed' && error !== undefined ? missingPart(spelling, error) : undefined,
    error,
    signature,
    spelling,
    role: invocation.role,
    env: invocation.env ?? none,
    step,
    edits,
  };
}

const movesTree = /^(stash|checkout|restore|reset|switch|revert)$/;
const rewrites = /^(--fix|--write|--update-?[sS]napshots?|--snapshot-update|fmt|format|black|isort|\w+:fix)$/;

/** Git, formatters, fixers and snapshot updates edit files without naming them. */
function changesTree({ program, args, role }: Invocation): boolean {
  if (program === 'git') return args.some((arg) => movesTree.test(arg));
  if ((role !== 'check' && role !== 'other') || args.includes('--check')) return false;
  return rewrites.test(program) || args.some((arg, at) => rewrites.test(arg) || (arg === '-u' && at > 0));
}

/** Several rules read one task in turn. */
let latest: { steps: readonly Step[]; attempts: Attempt[] } | undefined;

/** A task's commands in order. A refusal, or a failed call that is no shell command, goes by its tool's name. */
export function attemptsOf(steps: readonly Step[]): Attempt[] {
  if (latest?.steps === steps) return latest.attempts;
  const attempts: Attempt[] = [];
  let edits = 0;
  steps.forEach((step, at) => {
    const { status, invocations = none } = step;
    if (step.edited ?? invocations.some(changesTree)) edits++;
    if (step.unproven) return;
    if (status === 'refused' || (status === 'failed' && invocations.length === 0)) {
      attempts.push(attemptOf({ program: step.tool, args: [], role: 'edit' }, step, at, edits));
    } else for (const invocation of invocations) attempts.push(attemptOf(invocation, step, at, edits));
  });
  latest = { steps, attempts };
  return attempts;
}
