import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceFile } from '@economizer/minify/api';
import { Skipped } from '../benchmark';

const cache = join(__dirname, '../../.cache/minify');

/** Fills a folder of the cache once, through the machine's own package managers. */
export function fetched(
  name: string,
  fill: (run: (command: string, ...args: string[]) => void, folder: string) => void,
): string {
  const folder = join(cache, name.replace(/[^\w.-]+/g, '-'));
  const mark = join(folder, '.complete');
  if (existsSync(mark)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  try {
    fill((command, ...args) => execFileSync(command, args, { cwd: folder, stdio: 'pipe' }), folder);
  } catch (error) {
    throw new Skipped(`could not fetch ${name}: ${(error as Error).message}`);
  }
  writeFileSync(mark, '');
  return folder;
}

const debian = (name: string): string =>
  fetched(`debian ${name}`, (run, folder) => {
    run('apt-get', 'download', name);
    run('dpkg-deb', '-x', ...readdirSync(folder), '.');
  });

const conda = (...specs: string[]): string =>
  join(
    fetched(`conda ${specs.join(' ')}`, (run) =>
      run('micromamba', 'create', '-y', '-p', './env', '-c', 'conda-forge', '--override-channels', ...specs),
    ),
    'env',
  );

const npm = (spec: string): string =>
  join(
    fetched(`npm ${spec}`, (run, folder) => {
      run('npm', 'pack', '--ignore-scripts', spec);
      run('tar', '-xzf', ...readdirSync(folder));
    }),
    'package',
  );

const javaUtil = (name: string, zip: () => string): string =>
  join(
    fetched(`java ${name}`, (run) => run('unzip', '-q', zip(), 'java.base/java/util/*')),
    'java.base/java/util',
  );

export const repomix = (): string =>
  join(
    fetched('repomix 1.18.1', (run) => run('npm', 'install', '--ignore-scripts', '--prefix', '.', 'repomix@1.18.1')),
    'node_modules/repomix/bin/repomix.cjs',
  );

export const pythonWithMinifier = (): string => join(conda('python=3.12', 'python-minifier=3.2.0'), 'bin/python');

export const pythonPackages = ['django', 'sympy', 'sphinx', 'sklearn', 'matplotlib', 'xarray'];

export const debianPython = (name: string): string =>
  join(debian(`python3-${name}`), 'usr/lib/python3/dist-packages', name);

const condaPython = (name: string, version: string): string =>
  join(conda('python=3.12', `${name}=${version}`), 'lib/python3.12/site-packages', name);

export interface Releases {
  name: string;
  extension: string;
  older: () => string;
  newer: () => string;
}

export const pythonReleases: Releases[] = Object.entries({ django: '4.2.25', sympy: '1.13.3', sphinx: '7.4.7' }).map(
  ([name, version]) => ({
    name,
    extension: '.py',
    older: () => debianPython(name),
    newer: () => condaPython(name, version),
  }),
);

export const otherReleases: Releases[] = [
  {
    name: 'rxjs (TypeScript)',
    extension: '.ts',
    older: () => join(npm('rxjs@6.6.7'), 'src'),
    newer: () => join(npm('rxjs@7.8.2'), 'src'),
  },
  {
    name: 'react-admin (TSX)',
    extension: '.tsx',
    older: () => join(npm('ra-ui-materialui@4.16.20'), 'src'),
    newer: () => join(npm('ra-ui-materialui@5.4.0'), 'src'),
  },
  {
    name: 'eslint (JavaScript)',
    extension: '.js',
    older: () => join(npm('eslint@7.32.0'), 'lib'),
    newer: () => join(npm('eslint@8.57.1'), 'lib'),
  },
  {
    name: 'net (Go)',
    extension: '.go',
    older: () => join(debian('golang-1.19-src'), 'usr/share/go-1.19/src/net'),
    newer: () => join(conda('--no-deps', 'go=1.22.12'), 'go/src/net'),
  },
  {
    name: 'java.util (Java)',
    extension: '.java',
    older: () => javaUtil('17', () => join(debian('openjdk-17-source'), 'usr/lib/jvm/openjdk-17/lib/src.zip')),
    newer: () => javaUtil('21', () => join(conda('--no-deps', 'openjdk=21'), 'lib/jvm/lib/src.zip')),
  },
  {
    name: 'std (Rust)',
    extension: '.rs',
    older: () => join(conda('--no-deps', 'rust-src=1.85.0'), 'lib/rustlib/src/rust/library/std/src'),
    newer: () => join(conda('--no-deps', 'rust-src=1.88.0'), 'lib/rustlib/src/rust/library/std/src'),
  },
];

/** A package's source files, tests left out, with paths relative to it. */
export function sourcesIn(folder: string, extension: string): SourceFile[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(extension))
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .filter((path) => !/(?:^|\/)(?:tests?|testdata)\/|_test\.go$|(?:^|\/)tests\.rs$/.test(path))
    .sort()
    .map((path) => ({ path, text: readFileSync(join(folder, path), 'utf8') }));
}

export const megabytes = (files: SourceFile[]): number =>
  files.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1e6;
