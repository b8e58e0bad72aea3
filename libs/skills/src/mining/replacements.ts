import type { CommandPattern } from '@economizer/contracts/skills';
import { baseName } from '@economizer/traces/digest/names';
import type { Attempt } from '../detectors/commands';
import { literal } from '../detectors/expression';
import { purposeOf } from './substitutes';
import type { Draft } from './wording';

/** A tool that the task installed itself says nothing about the environment. */
const installing = '(^| )(install|add|ci|activate|sync)( |$)|/activate';

/** Matches the command only when it is started with these very words. */
function launchedAs(words: string): CommandPattern {
  return { name: words, command: `^(\\w+=\\S* )*${literal(words)}( |$)` };
}

function replacement(wrong: CommandPattern, outcome: 'failed' | 'missing', right?: CommandPattern): Draft['detector'] {
  const failure = { ...wrong, outcome };
  const works: CommandPattern = { ...wrong, outcome: 'ok', notAfter: installing };
  if (!right) return { scope: [wrong], confirm: [failure], contradict: [works], needed: [failure] };
  return {
    scope: [wrong, right],
    confirm: [failure, { ...right, outcome: 'ok' }],
    contradict: [works, { ...right, outcome: 'missing' }],
    needed: [failure],
  };
}

const usualStart = /^(python3? \S+\.py|(ba)?sh \S+\.sh|node \S+\.[cm]?js|ruby \S+\.rb)( |$)/;

/** A script is one remedy whether it is started directly or by its interpreter. */
function remedyOf(worked: Attempt): { pattern: CommandPattern; words: string } {
  const { program, tool, verb } = worked.parsed;
  const direct = `${tool} ${verb}`.trim();
  const isScript = tool.includes('/') && (program === tool || !program.includes('/'));
  const words = isScript && !baseName(tool).includes('.') ? direct : worked.parsed.words;
  const name = isScript && usualStart.test(words) ? direct : words;
  return { pattern: worked.role === 'check' || isScript ? { name, folder: worked.folder } : { name }, words };
}

function advice(failed: Attempt, remedy: string, folder: string): string {
  return `${purposeOf(failed) === 'test' ? 'run tests with' : 'use'} ${remedy}${folder === '`.`' ? '' : ` in ${folder}`} instead`;
}

/** It gives no advice: installing the tool may be right, and skipping a check is not. */
export function notInstalled(name: string): Draft {
  return {
    topic: ['missing', name],
    quotes: [name],
    say: (command = '') => `${command} is not installed here.`,
    detector: replacement({ name }, 'missing'),
    noRemedy: true,
  };
}

/** One program for another, with the same arguments: `python3` for `python`. */
export function otherProgram(missing: string, program: string): Draft {
  return {
    topic: ['missing', missing],
    quotes: [missing, program],
    say: (wrong = '', right = '') => `${wrong} is not available here; use ${right} instead.`,
    detector: replacement({ name: missing }, 'missing', { name: program }),
  };
}

/** The same tool, started another way. */
export function otherLauncher(failed: Attempt, worked: Attempt): Draft {
  const { missing, parsed } = failed;
  const start = ({ parsed: { words, verb } }: Attempt): string => words.slice(0, verb ? -verb.length - 1 : undefined);
  return {
    topic: missing === parsed.program ? ['missing', missing] : ['fails', start(failed)],
    quotes: [start(failed), start(worked)],
    say: (wrong = '', right = '') => `${wrong} does not work here; run it as ${right}.`,
    detector: replacement({ ...launchedAs(start(failed)), name: parsed.tool }, 'failed', {
      ...launchedAs(start(worked)),
      name: worked.parsed.tool,
    }),
  };
}

/** Another tool for the same job. */
export function otherTool(failed: Attempt, worked: Attempt): Draft {
  const { missing } = failed;
  const { pattern: right, words } = remedyOf(worked);
  const name = missing ?? `${failed.parsed.tool} ${failed.parsed.verb}`.trim();
  return {
    topic: [missing === undefined ? 'fails' : 'missing', name],
    quotes: [name, words, right.folder ?? '.'],
    say: (wrong = '', remedy = '', folder = '') =>
      `${wrong} ${missing === undefined ? 'does not work' : 'is not available'} here; ${advice(failed, remedy, folder)}.`,
    detector: replacement({ name }, missing === undefined ? 'failed' : 'missing', right),
  };
}
