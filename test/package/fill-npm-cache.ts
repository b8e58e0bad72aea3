// The slow tests install the package and the example image's agent with no network, so npm's cache must hold all that they need.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import product from '../../package.json';
import agents from '../agents/package.json';
import { scratchFolder } from '../harness/scratch';

const agent = '@anthropic-ai/claude-code';
const dependencies = { ...product.dependencies, [agent]: agents.dependencies[agent] };

const folder = scratchFolder();
writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'inherit' });
