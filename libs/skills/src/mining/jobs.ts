import { baseName } from '@economizer/traces/digest/names';
import type { Attempt } from '../detectors/commands';

const jobs = [
  ['format', /fmt|format|prettier|black|isort/i],
  ['types', /mypy|pyright|tsc|types/i],
  ['lint', /lint|flake|ruff|vet|clippy|rubocop|biome|style/i],
  ['test', /test|spec|jest|mocha|tox|nox|phpunit/i],
  ['build', /build|compile/i],
] as const;

/** What a command is for, where its name tells. */
export function jobOf({ spelling: { tool, verb } }: Attempt): (typeof jobs)[number][0] | undefined {
  const name = `${baseName(tool)} ${verb}`;
  return jobs.find(([, words]) => words.test(name))?.[0];
}

const verdict =
  /\bAssert|^(E +)?assert |^--- FAIL|^FAIL(ED)?[ :]|^not ok |^test result: FAILED|^thread .* panicked|^[●✕✖] |\b[1-9]\d* (failed|failing)\b/;

/** The check did run, and found fault with the code. Running fewer of its tests, or another check, is no remedy. */
export function isVerdict({ role, status, error = '' }: Attempt): boolean {
  return role === 'check' && status === 'failed' && verdict.test(error) && !/(build|setup) failed/.test(error);
}

const operandsOf = ({ spelling }: Attempt): string[] => spelling.rest.filter((arg) => !arg.startsWith('-'));

/** A script of the repository, or a task of its build tool. */
function isProjects({ role, spelling: { tool, verb } }: Attempt): boolean {
  const isTask = verb.startsWith('run ') || (verb !== '' && /^(make|just|task|rake|yarn|\.\/gradlew)$/.test(tool));
  return role === 'other' && (isTask || /^[^/~].*\//.test(tool));
}

/** An agent that finds no formatter goes on to run the tests, and that does not make them a formatter. */
function mayDoSameJob(failed: Attempt, other: Attempt): boolean {
  const [wanted, done] = [jobOf(failed), jobOf(other)];
  if (done !== undefined)
    return wanted === undefined ? failed.role === 'check' || failed.spelling.verb !== '' : wanted === done;
  if (failed.role === 'check') return other.role === 'check' || isProjects(other);
  return other.role === failed.role || other.role === 'other';
}

/** Of the commands that worked after a failure, the one that took its place, if any did. */
export function standInFor(failed: Attempt, later: readonly Attempt[]): Attempt | undefined {
  const operands = operandsOf(failed);
  const { verb } = failed.spelling;
  const peers = later.filter((each) => mayDoSameJob(failed, each) && !operands.includes(each.spelling.tool));
  const onSameInput = peers.find((each) => operandsOf(each).some((operand) => operands.includes(operand)));
  if (onSameInput) return onSameInput;
  // A command that exists may have failed for any reason, and the next one may have nothing to do with it.
  if (failed.missing === undefined)
    return peers.find((each) => jobOf(each) !== undefined && jobOf(each) === jobOf(failed));

  const isLikely = (each: Attempt): boolean =>
    (failed.role === each.role && (each.role === 'check' || each.role === 'search')) ||
    (verb !== '' && each.spelling.verb === verb) ||
    (jobOf(each) !== undefined && jobOf(each) === jobOf(failed));
  const next = failed.role === 'check' ? peers : peers.filter((each) => failed.role === 'other' && each === later[0]);
  return peers.find(isLikely) ?? next.find(isProjects);
}
