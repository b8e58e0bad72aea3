// What the two packages' builds share.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { BuildOptions } from 'esbuild';

const sources = ['apps', 'libs'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => join(root, file)),
);
const named = (ending: string): { in: string; out: string }[] =>
  sources.filter((file) => file.endsWith(ending)).map((file) => ({ in: file, out: basename(file, ending) }));

/** A file `NAME.entry.ts` is something a process or thread starts from, and becomes `dist/NAME.js`. */
export const entries = named('.entry.ts');

export const entryOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  packages: 'external',
  external: ['#dist/*'],
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
} satisfies BuildOptions;

/** A file `AGENT.plugin.ts` is a module that an agent loads into its own process, and becomes `dist/AGENT.mjs`. */
export const pluginOptions = {
  entryPoints: named('.plugin.ts'),
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  logLevel: 'warning',
} satisfies BuildOptions;

export const sdkTypes = 'libs/adapter/src/sdk/api.d.ts';
