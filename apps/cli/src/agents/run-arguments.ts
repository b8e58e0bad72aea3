import type { RunRequest } from '@economizer/adapter/run/run';

const options: Partial<Record<string, 'verify' | 'taskIdFile'>> = {
  '--verify': 'verify',
  '--task-id-file': 'taskIdFile',
};

/** Undefined for `--help` and for a mistake, both of which the full command line explains. */
export function readRunArguments(argv: readonly string[]): Omit<RunRequest, 'say'> | undefined {
  const given: Pick<RunRequest, 'verify' | 'taskIdFile'> = {};
  const rest = [...argv];
  while (rest[0]?.startsWith('-')) {
    const [, flag = '', joined] = /^([^=]*)(?:=(.*))?$/s.exec(rest.shift() ?? '') ?? [];
    if (flag === '--') break;
    const [option, value] = [options[flag], joined ?? rest.shift()];
    if (!option || !value?.trim() || value === '--') return undefined;
    given[option] = value;
  }
  const [program, ...args] = rest;
  return program ? { ...given, program, args } : undefined;
}
