// Installs a folder's locked packages unless they are there already. Plain JavaScript: it runs before anything is installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2] ?? '.';
const changedAt = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev --global=false --no-audit --no-fund', { cwd: folder, stdio: ['ignore', 2, 2] });
}
