import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = 'apps/dashboard';
const outDir = resolve('dist/dashboard');
const stampFile = join(outDir, '.built-from');
const libraries = Object.fromEntries(
  readdirSync('libs').map((name) => [`@economizer/${name}`, resolve(`libs/${name}/src`)]),
);

function hashOfSources(): string {
  const sources = [root, ...Object.values(libraries)].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...sources, __filename, 'package.json'].filter((each) => statSync(each).isFile()).sort())
    hash.update(readFileSync(file));
  return hash.digest('hex');
}

/** Does nothing while its sources are as they were. */
export async function buildDashboard(): Promise<void> {
  const stamp = hashOfSources();
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  // Vite bundles React's development build under any other value, such as a test runner's.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: libraries },
    build: {
      outDir,
      emptyOutDir: true,
      // The content security policy allows no data: URL.
      assetsInlineLimit: 0,
      // One script, in kB. The first page needs the charts, and fetching them later only delays it.
      chunkSizeWarningLimit: 1_200,
      reportCompressedSize: false,
      license: { fileName: 'licenses.md' },
      rolldownOptions: {
        // A lever's live part is loaded only by an adapter.
        external: [/\/live$/],
        // "use client" means nothing in a page with no server rendering.
        onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
      },
    },
  });
  writeFileSync(stampFile, stamp);
}
