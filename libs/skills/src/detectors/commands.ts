import type { Invocation, Step } from '@economizer/contracts/digest';
import { baseName, type Spelling, spellingOf } from './spelling';

const lineChars = 160;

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
  env: string[];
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
  if (verb !== '' && names(words.at(-1) ?? '')) return words.join(' ');
  return tool !== program && names(tool) ? tool : undefined;
}

function attemptOf(invocation: Invocation, { status, error, signature }: Step, step: number, edits: number): Attempt {
  const spelling = spellingOf(invocation);
  const { program, tool, words, verb, rest, folder } = spelling;
  const { role, env = [] } = invocation;
  const names = [tool];
  for (const name of [program, baseName(tool), words.join(' '), verb === '' ? tool : `${tool} ${verb}`]) {
    if (!names.includes(name)) names.push(name);
  }
  // The operands of reads, searches and edits differ in every task and teach nothing.
  const teaches = role === 'check' || role === 'other' || program === 'cp';
  const args = teaches ? rest : rest.filter((arg) => arg.startsWith('-'));
  const line = [...env, ...words, ...args].join(' ').slice(0, lineChars);
  const missing = status === 'failed' && error !== undefined ? missingPart(spelling, error) : undefined;
  return { names, line, folder, status, missing, error, signature, spelling, role, env, step, edits };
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
  for (const [at, step] of steps.entries()) {
    if (step.edited ?? step.invocations?.some(changesTree)) edits++;
    if (step.unproven) continue;
    let invocations = step.status === 'refused' ? [] : (step.invocations ?? []);
    if (invocations.length === 0 && step.status !== 'ok')
      invocations = [{ program: step.tool, args: [], role: 'edit' }];
    for (const invocation of invocations) attempts.push(attemptOf(invocation, step, at, edits));
  }
  latest = { steps, attempts };
  return attempts;
}

/** At most `limit` distinct commands, in order. Failures, checks and other real work stay before reads and edits. */
export function keyCommands(attempts: readonly Attempt[], limit: number): Command[] {
  const distinct = new Map<string, Attempt>();
  for (const each of attempts) {
    const routine = each.status === 'ok' && each.role !== 'check' && each.role !== 'other';
    const what = routine ? each.spelling.words.join(' ') : each.line;
    const key = `${what}\n${each.folder}\n${each.signature ?? each.status}`;
    if (!distinct.has(key)) distinct.set(key, each);
  }
  const rank = ({ status, role }: Attempt): number => (status !== 'ok' ? 0 : role === 'check' ? 1 : 2);
  const all = [...distinct.values()];
  const kept = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(0, limit));
  return all
    .filter((each) => kept.has(each))
    .map(({ names, line, folder, status, missing, error, signature }) => ({
      names: names.map((name) => name.slice(0, lineChars)),
      line,
      folder: folder.slice(0, lineChars),
      status,
      ...(missing !== undefined && { missing: missing.slice(0, lineChars) }),
      ...(error !== undefined && { error: error.slice(0, lineChars) }),
      ...(status === 'refused' && signature !== undefined && { signature }),
    }));
}
