/// <reference types="jest" />
import { type Program, whyMissing } from '../../scripts/packages/programs';

/** `describe`, for tests that run these programs. Without one they are skipped with the reason, or fail under CI. */
export function describeWith(needed: readonly Program[], title: string, tests: () => void) {
  const reason = whyMissing(needed);
  if (!reason) return describe(title, tests);
  if (process.env.CI === 'true') {
    return it(title, () => {
      throw new Error(`CI may skip no test, but these programs are ${reason}.`);
    });
  }
  process.stderr.write(`Skipped "${title}": ${reason}.\n`);
  describe.skip(title, tests);
}
