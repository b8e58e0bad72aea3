import { baseName } from '@economizer/traces/digest/names';
import type { Attempt } from '../detectors/commands';

const purposes = [
  ['format', /fmt|format|prettier|black|isort/i],
  ['types', /mypy|pyright|tsc|types/i],
  ['lint', /lint|flake|ruff|vet|clippy|rubocop|biome|style/i],
  ['test', /test|spec|jest|mocha|tox|nox|phpunit/i],
  ['build', /build|compile/i],
] as const;

/** What a command is for, where its name tells. */
export function purposeOf({ parsed: { tool, verb } }: Attempt): (typeof purposes)[number][0] | undefined {
  const name = `${baseName(tool)} ${verb}`;
  return purposes.find(([, words]) => words.test(name))?.[0];
}

const codeFailure =
  /\bAssert|^(E +)?assert |^--- FAIL|^FAIL(ED)?[ :]|^not ok |^test result: FAILED|^thread .* panicked|^[●✕✖] |\b[1-9]\d* (failed|failing)\b/;

/** The check ran, and failed because of the code. Running fewer of its tests, or another check, is no remedy. */
export function failedOnCode({ role, status, error = '' }: Attempt): boolean {
  return role === 'check' && status === 'failed' && codeFailure.test(error) && !/(build|setup) failed/.test(error);
}

const operandsOf = ({ parsed }: Attempt): string[] => parsed.rest.filter((arg) => !arg.startsWith('-'));

/** A script of the repository, or a task of its build tool. */
function isProjectScript({ role, parsed: { tool, verb } }: Attempt): boolean {
  const isTask = verb.startsWith('run ') || (verb !== '' && /^(make|just|task|rake|yarn|\.\/gradlew)$/.test(tool));
  return role === 'other' && (isTask || /^[^/~].*\//.test(tool));
}

/** A substitute must have the same purpose: tests that run after a missing formatter do not replace it. */
function maySubstitute(failed: Attempt, other: Attempt): boolean {
  const [wanted, done] = [purposeOf(failed), purposeOf(other)];
  if (done !== undefined)
    return wanted === undefined ? failed.role === 'check' || failed.parsed.verb !== '' : wanted === done;
  if (failed.role === 'check') return other.role === 'check' || isProjectScript(other);
  return other.role === failed.role || other.role === 'other';
}

/** Of the commands that worked after a failure, the one that took its place, if any did. */
export function substituteFor(failed: Attempt, later: readonly Attempt[]): Attempt | undefined {
  const operands = operandsOf(failed);
  const { verb } = failed.parsed;
  const peers = later.filter((each) => maySubstitute(failed, each) && !operands.includes(each.parsed.tool));
  const onSameInput = peers.find((each) => operandsOf(each).some((operand) => operands.includes(operand)));
  if (onSameInput) return onSameInput;
  // A command that exists may have failed for any reason, and the next one may have nothing to do with it.
  if (failed.missing === undefined)
    return peers.find((each) => purposeOf(each) !== undefined && purposeOf(each) === purposeOf(failed));

  const isLikely = (each: Attempt): boolean =>
    (failed.role === each.role && (each.role === 'check' || each.role === 'search')) ||
    (verb !== '' && each.parsed.verb === verb) ||
    (purposeOf(each) !== undefined && purposeOf(each) === purposeOf(failed));
  const next = failed.role === 'check' ? peers : peers.filter((each) => failed.role === 'other' && each === later[0]);
  return peers.find(isLikely) ?? next.find(isProjectScript);
}
