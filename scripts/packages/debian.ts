import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { basename, join } from 'node:path';
import { findCommand, installFolder } from './programs';
import { type Install, run } from './install';

const aptFolder = join(installFolder, 'apt');
const archives = join(aptFolder, 'archives');

/** With lists and a cache of its own, apt-get needs no root and changes nothing on the system. */
const ownState = [`Dir::State::lists=${aptFolder}/lists`, `Dir::Cache=${aptFolder}`, 'Debug::NoLocking=1'];
const apt = (...args: string[]): void => run('apt-get', [...ownState.flatMap((option) => ['-o', option]), ...args]);

/** Chromium draws no text without fonts, and the system may have none. */
const fontsConfig = `<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
</fontconfig>
`;

/** Unpacks the package and those of its dependencies that the system lacks. */
export const installFromDebian: Install = (source, folder, launcher) => {
  if (!findCommand(['apt-get'])) throw new Error('apt-get is not on PATH');
  for (const stale of [folder, archives]) rmSync(stale, { recursive: true, force: true });
  for (const each of [folder, join(archives, 'partial'), join(aptFolder, 'lists/partial')]) {
    mkdirSync(each, { recursive: true });
  }
  apt('update');
  apt('install', '--yes', '--download-only', '--reinstall', '--no-install-recommends', source.package);
  for (const file of readdirSync(archives).filter((name) => name.endsWith('.deb'))) {
    run('dpkg', ['--extract', join(archives, file), folder]);
  }
  rmSync(archives, { recursive: true });
  writeFileSync(join(folder, 'fonts.conf'), fontsConfig);
  const libraries = ['lib', 'usr/lib'].map((parent) => `$root/${parent}/${machine()}-linux-gnu`);
  const script = [
    '#!/bin/sh',
    `root="$(dirname "$0")/../${basename(folder)}"`,
    `export LD_LIBRARY_PATH="${libraries.join(':')}:$root/usr/lib/${machine()}-linux-gnu/pulseaudio"`,
    'export FONTCONFIG_FILE="$root/fonts.conf"',
    `exec "$root/${source.file}" "$@"`,
  ];
  writeFileSync(launcher, `${script.join('\n')}\n`, { mode: 0o755 });
};
