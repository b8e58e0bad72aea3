// What a GitHub Actions runner gives a step, and takes from it.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

export function variable(name: string): string {
  const value = process.env[name]?.trim();
  if (!value) throw new Error(`${name} is not set. This program is a step of the GitHub Action.`);
  return value;
}

/** Empty where the workflow leaves it out. */
export const input = (name: string): string =>
  process.env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() ?? '';

/** The runner empties it after each job, so no job meets another's token or traces. */
export const jobFolder = (...names: string[]): string => join(variable('RUNNER_TEMP'), 'economizer', ...names);

/** No value can hold the delimiter, and so none can add a second name. */
function assign(file: string, name: string, value: string): void {
  const delimiter = randomUUID();
  appendFileSync(variable(file), `${name}<<${delimiter}\n${value}\n${delimiter}\n`);
}

export const setOutput = (name: string, value: string): void => assign('GITHUB_OUTPUT', name, value);

/** For this step and the later ones. */
export function exportVariable(name: string, value: string): void {
  process.env[name] = value;
  assign('GITHUB_ENV', name, value);
}

export const addPath = (folder: string): void => appendFileSync(variable('GITHUB_PATH'), `${folder}\n`);

/** Escaped to one line, since the runner obeys any line that begins with `::`. */
export function annotate(level: 'notice' | 'warning' | 'error', message: string): void {
  console.log(`::${level} title=Economizer::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}
