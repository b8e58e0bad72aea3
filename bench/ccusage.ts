import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment, cliPath, projectRoot } from '../test/harness/cli';
import type { Figure } from './benchmark';
import { race } from './race';

const folder = join(projectRoot, '.cache', 'ccusage');
const ccusage = join(folder, 'node_modules', '.bin', 'ccusage');

/** Both read the history in `home`. ccusage, a native program, only adds up tokens and dollars. */
export async function againstCcusage(what: string, home: string, agent: string, flags: string[] = []): Promise<Figure> {
  if (!existsSync(ccusage))
    execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', 'ccusage@20.0.24']);
  const theirs = [ccusage, agent, 'daily', '--json', '--offline'];
  const [value, baseline] = await race(
    [cliPath, 'replay', '--json', ...flags],
    theirs,
    cleanEnvironment({ HOME: home }),
  );
  return { what, value, unit: 's', baseline: { what: 'ccusage 20.0.24, totals only', value: baseline } };
}
