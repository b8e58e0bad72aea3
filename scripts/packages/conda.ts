import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from './programs';
import { type Install, run } from './install';

export const installFromConda: Install = (source, folder, launcher) => {
  const manager = findCommand(['micromamba', 'mamba', 'conda']);
  if (!manager) throw new Error('micromamba, mamba and conda are not on PATH');
  rmSync(folder, { recursive: true, force: true });
  run(manager, [
    'create',
    '--yes',
    '--prefix',
    folder,
    '--override-channels',
    '--channel',
    'conda-forge',
    source.package,
  ]);
  symlinkSync(join(folder, source.file), launcher);
};
