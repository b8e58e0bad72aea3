// Installs a folder's locked packages unless they are there already. Plain JavaScript: it runs before anything is installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2] ?? '.';
const changedAt = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // The project's own `prepare` is what calls this, and none of its packages needs an install script.
  const flags = `--include=dev --global=false --no-audit --no-fund${folder === '.' ? ' --ignore-scripts' : ''}`;
  execSync(`npm ci ${flags}`, { cwd: folder, stdio: ['ignore', 2, 2] });
}
