// The slow tests install the package and the example image's agent with no network, so npm's cache must hold all that they need.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import product from '../../package.json';
import agents from '../agents/package.json';

const agent = '@anthropic-ai/claude-code';
const dependencies = { ...product.dependencies, [agent]: agents.dependencies[agent] };

const folder = mkdtempSync(join(tmpdir(), 'economizer-'));
try {
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'inherit' });
} finally {
  rmSync(folder, { recursive: true });
}
