import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import nest from '../nest-cli.json';

const services = Object.entries(nest.projects)
  .filter(([, project]) => project.type === 'application')
  .map(([name, project]) => ({ in: join(project.sourceRoot, 'main.ts'), out: name }));

/** A file `NAME.entry.ts` is something a process or thread starts from, and becomes `dist/NAME.js`. */
const entries = ['apps', 'libs'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => ({ in: join(root, file), out: basename(file, '.entry.ts') })),
);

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
