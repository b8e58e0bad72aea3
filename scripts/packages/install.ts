import { execFileSync } from 'node:child_process';
import type { Source } from './programs';

/** Puts a package into `folder`, without root, and makes `launcher` start its program. Throws with the reason. */
export type Install = (source: Source, folder: string, launcher: string) => void;

/** Quiet unless it fails; the error then holds what the command said. */
export function run(file: string, args: string[]): void {
  execFileSync(file, args, { stdio: 'pipe', maxBuffer: Infinity });
}
