// Writes the package economizer-adapter to a folder:  tsx scripts/build-adapter.ts FOLDER
// It is the same command line without the server and the offline commands, and it carries its libraries.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { languages } from '@economizer/minify/languages/registry';
import main from '../package.json';
import { entries, entryOptions, pluginOptions, sdkTypes } from './bundles';

const ownEntries = ['economizer', 'cli', 'run', 'hook', 'daemon', 'codex-relay', 'sdk', 'action'];

/** The modules that do the work of the commands that are left out, and `doctor`'s check of a server's model. */
const leftOut =
  /\/(apps\/cli\/src\/(serve\/serve|data\/data|demo\/demo|import\/import|replay\/replay|minify\/(minify|patch|solve))|libs\/models\/src\/(check|client))\.ts$/;
const whereToGetIt =
  'This needs the package economizer, and you have economizer-adapter. Run `npm pack` in a clone of Economizer, ' +
  'and install the file that it makes in place of this package (docs/reference/packages.md).';

const leaveOut: Plugin = {
  name: 'leave-out',
  setup: (bundler) =>
    bundler.onLoad({ filter: leftOut }, () => ({ contents: `throw new Error(${JSON.stringify(whereToGetIt)});` })),
};

const fileOf = (library: string): string => library.replace('/', '+');

/** Each library is a file of its own, so that a process still loads only those that it comes to use. */
const pointAtVendor: Plugin = {
  name: 'point-at-vendor',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) => {
      if (kind === 'entry-point' || /^(node:|@economizer\/)/.test(path)) return undefined;
      return { path: `#dist/vendor/${fileOf(path)}.js`, external: true };
    }),
};

/** The libraries that the built files still load once unused code has gone. */
function librariesIn({ outputs }: Metafile): string[] {
  const paths = Object.values(outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  return [...new Set(paths.flatMap((path) => /^#dist\/vendor\/(.+)\.js$/.exec(path)?.[1]?.replace('+', '/') ?? []))];
}

async function bundleLibrary(name: string, vendor: string): Promise<string[]> {
  const { metafile } = await build({
    ...entryOptions,
    packages: 'bundle',
    stdin: { contents: `module.exports = require(${JSON.stringify(name)});`, resolveDir: '.' },
    outfile: join(vendor, `${fileOf(name)}.js`),
    // The `main` of jsonc-parser loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    metafile: true,
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  return Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
}

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as typeof main;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`## ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
    '\n\n',
  );
}

async function buildAdapter(folder: string): Promise<void> {
  const [outdir, vendor] = [join(folder, 'dist'), join(folder, 'dist/vendor')];
  rmSync(outdir, { recursive: true, force: true });
  const [{ metafile }] = await Promise.all([
    build({
      ...entryOptions,
      entryPoints: entries.filter(({ out }) => ownEntries.includes(out)),
      outdir,
      metafile: true,
      // Otherwise a command that stays could import a name from one that is left out.
      logOverride: { 'import-is-undefined': 'error' },
      plugins: [leaveOut, pointAtVendor],
    }),
    build({ ...pluginOptions, outdir }),
  ]);
  const bundled = await Promise.all(librariesIn(metafile).map((name) => bundleLibrary(name, vendor)));

  // Source views parse with tree-sitter, whose runtime and grammars are WebAssembly.
  const grammars = 'node_modules/@vscode/tree-sitter-wasm';
  cpSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', join(vendor, 'web-tree-sitter.wasm'));
  for (const file of languages.map(({ name }) => `tree-sitter-${name}.wasm`))
    cpSync(join(grammars, 'wasm', file), join(vendor, file));
  writeFileSync(
    join(vendor, 'licenses.md'),
    [...new Set([...bundled.flat(), grammars])].sort().map(licenceOf).join('\n\n'),
  );

  cpSync(sdkTypes, join(outdir, 'sdk.d.ts'));
  cpSync('LICENSE', join(folder, 'LICENSE'));
  const { version, license, engines, bin } = main;
  const manifest = {
    name: 'economizer-adapter',
    description: "Economizer for a laptop or a CI job: runs coding agents under your organisation's policies.",
    ...{ version, license, engines, bin },
    exports: { './sdk': main.exports['./sdk'], './package.json': './package.json' },
    imports: { ...main.imports, '#grammars/*': './dist/vendor/*' },
  };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

const [, , folder] = process.argv;
if (!folder) throw new Error('Name the folder to write to.');
void buildAdapter(folder);
