import type { Invocation, Step } from '@economizer/contracts/digest';
import { baseName } from '@economizer/traces/digest/names';
import { type ParsedCommand, parseCommand } from './parse';

export const lineChars = 160;
const none = [] as const;

/** One command or failed tool call, as a detector sees it. */
export interface Command {
  /** Every name by which a pattern can match it. */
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
  parsed: ParsedCommand;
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
function missingPart({ program, tool, words, verb }: ParsedCommand, error: string): string | undefined {
  if (!absent.test(error)) return undefined;
  const named = wordsOfError({ error });
  const names = (part: string): boolean =>
    named.some((each) => each === part || (part.includes('/') && each.endsWith(`/${part.replace(/^\.\//, '')}`)));
  // In `sed: x: No such file`, sed reports the error. In `sed: not found`, sed is what is missing.
  const isPrefix = error.startsWith(`${program}: `) && !/^\S+ (command )?not found$/.test(error);
  const fromShell = shell.test(error) || /not found$|not recognized as/.test(error);
  if (fromShell && !isPrefix && names(program) && (verb === '' || !names(verb))) return program;
  if (verb !== '' && names(verb.replace(/^run /, ''))) return words;
  return tool !== program && names(tool) ? tool : undefined;
}

function namesOf({ program, tool, words, verb }: ParsedCommand): string[] {
  const names = [tool];
  const name = baseName(tool);
  if (words === name) return names;
  for (const each of [program, name, words, verb === '' ? tool : `${tool} ${verb}`]) {
    if (!names.includes(each)) names.push(each);
  }
  return names;
}

/** The line that detectors match: variables, program and arguments. */
function lineOf({ program, words, rest }: ParsedCommand, { role, env }: Invocation): string {
  // The operands of reads, searches and edits differ in every task and teach nothing.
  const keepsOperands = role === 'check' || role === 'other' || program === 'cp';
  let line = env?.length ? `${env.join(' ')} ${words}` : words;
  for (const arg of rest) if (keepsOperands || arg[0] === '-') line += ` ${arg}`;
  return line.length > lineChars ? line.slice(0, lineChars) : line;
}

function attemptOf(invocation: Invocation, { status, error, signature }: Step, step: number, edits: number): Attempt {
  const parsed = parseCommand(invocation);
  return {
    names: namesOf(parsed),
    line: lineOf(parsed, invocation),
    folder: parsed.folder,
    status,
    missing: status === 'failed' && error !== undefined ? missingPart(parsed, error) : undefined,
    error,
    signature,
    parsed,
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

/** The last result, cached because several rules read the same task in turn. */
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
