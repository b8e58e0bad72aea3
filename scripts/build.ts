import { cpSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import nest from '../nest-cli.json';
import { buildDashboard } from './build-dashboard';

const services = Object.entries(nest.projects)
  .filter(([, project]) => project.type === 'application')
  .map(([name, project]) => ({ in: join(project.sourceRoot, 'main.ts'), out: name }));

const sources = ['apps', 'libs'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => join(root, file)),
);
const named = (ending: string): { in: string; out: string }[] =>
  sources.filter((file) => file.endsWith(ending)).map((file) => ({ in: file, out: basename(file, ending) }));

/** A file `NAME.entry.ts` is something a process or thread starts from, and becomes `dist/NAME.js`. */
const entries = named('.entry.ts');

// A file `AGENT.plugin.ts` is a module that an agent loads into its own process, and becomes `dist/AGENT.mjs`.
void build({
  entryPoints: named('.plugin.ts'),
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  logLevel: 'warning',
}).catch(() => (process.exitCode = 1));

void build({
  entryPoints: [...services, ...entries],
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  packages: 'external',
  external: ['#dist/*'],
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
}).catch(() => (process.exitCode = 1));

cpSync('libs/minify/src/api.d.ts', 'dist/minify.d.ts');

void buildDashboard();
