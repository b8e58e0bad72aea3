// Installs what the tests run besides this project: the pinned agents, the servers, a browser and the deployment tools.
import { execFileSync } from 'node:child_process';
import { type Program, programs, whyMissing } from './packages/programs';
import { provide } from './packages/provide';

execFileSync(process.execPath, ['scripts/install.mjs', 'test/agents'], { stdio: 'inherit' });

const all = Object.keys(programs) as Program[];
provide(all);
const reason = whyMissing(all);
if (reason) console.error(`Some tests will be skipped, or fail under CI=true. These programs are ${reason}.`);
