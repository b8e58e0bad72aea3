import { paint, printable } from './text';

/** Ends the command with exit code 1. An error's message is shown as it is, so it should name the fix. */
export function exitWith(error: unknown): never {
  const detail = error instanceof Error ? (process.env.ECONOMIZER_DEBUG ? error.stack : error.message) : String(error);
  process.stderr.write(`${paint('red', 'error:', process.stderr)} ${printable(detail ?? '')}\n`);
  process.exit(1);
}
