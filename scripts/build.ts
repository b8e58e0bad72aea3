import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import nest from '../nest-cli.json';
import { buildDashboard } from './build-dashboard';
import { entries, entryOptions, pluginOptions, sdkTypes } from './bundles';

const services = Object.entries(nest.projects)
  .filter(([, project]) => project.type === 'application')
  .map(([name, project]) => ({ in: join(project.sourceRoot, 'main.ts'), out: name }));

for (const options of [pluginOptions, { ...entryOptions, entryPoints: [...services, ...entries] }])
  void build({ ...options, outdir: 'dist' }).catch(() => (process.exitCode = 1));

cpSync('libs/minify/src/api.d.ts', 'dist/minify.d.ts');
cpSync(sdkTypes, 'dist/sdk.d.ts');

void buildDashboard();
