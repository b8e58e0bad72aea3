import type { Attempt } from '../detectors/commands';
import { baseName } from '../detectors/spelling';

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

/** An agent that finds no formatter goes on to run the tests, and that does not make them a formatter. */
export function mayDoSameJob(failed: Attempt, other: Attempt): boolean {
  const [wanted, done] = [jobOf(failed), jobOf(other)];
  if (wanted !== undefined && done !== undefined) return wanted === done;
  if (wanted === undefined && done !== undefined) return failed.role === 'check' || failed.spelling.verb !== '';
  const isScript = other.role === 'other' && (other.spelling.tool.includes('/') || other.spelling.verb !== '');
  return failed.role === other.role || (failed.role === 'check' && isScript && other.spelling.tool !== 'git');
}
