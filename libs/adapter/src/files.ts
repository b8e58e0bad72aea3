import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseJson } from '@economizer/format/json';

/** Undefined where the work fails. For what the adapter can do without, since it must never harm the agent. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function readText(file: string): string | undefined {
  return attempt(() => readFileSync(file, 'utf8'));
}

export function readJson(file: string): unknown {
  return parseJson(readText(file)?.replace(/^\uFEFF/, '') ?? '');
}

/** A reader sees the old file or the new one, never half of one. */
export function writeWhole(file: string, text: string, mode = 0o600): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: mode & 0o077 ? 0o755 : 0o700 });
  try {
    writeFileSync(draft, text, { mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function namesIn(folder: string, { recursive = false } = {}): string[] {
  return attempt(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];
}

/** Milliseconds since 1970; 0 where there is no such file. */
export function changedAt(file: string): number {
  return attempt(() => statSync(file).mtimeMs) ?? 0;
}

export function removeOlderThan(folder: string, ageMs: number): void {
  for (const name of namesIn(folder)) {
    if (Date.now() - changedAt(join(folder, name)) > ageMs) attempt(() => rmSync(join(folder, name)));
  }
}

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME ?? homedir();

/** The folder that a variable names, or where that is unset or blank, a path in the home folder. */
export function folderIn(env: NodeJS.ProcessEnv, variable: string, ...inHome: string[]): string {
  return env[variable]?.trim() ? env[variable] : join(homeOf(env), ...inHome);
}

/** The folder itself, and each above it. */
export function foldersUpFrom(folder: string): string[] {
  return [folder, ...(dirname(folder) === folder ? [] : foldersUpFrom(dirname(folder)))];
}
