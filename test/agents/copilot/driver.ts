import { join } from 'node:path';
import { projectRoot } from '../../harness/cli';
import type { Driver } from '../suite/driver';

const options = ['--allow-all-tools', '--allow-all-paths', '--silent'];

export const copilot: Driver = {
  agent: 'copilot',
  program: 'copilot',
  configure: ({ modelUrl }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'scripted',
    // The program unpacks 235 MB of itself into each new home.
    COPILOT_PKG_CACHE_HOME: join(projectRoot, '.cache', 'copilot'),
  }),
  headless: (task) => ['-p', task, ...options],
  resume: (task) => ['-p', task, '--continue', ...options],
  shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  write: (path, content) => ({ name: 'create', input: { path, file_text: content } }),
  isMain: ({ tools }) => tools.length > 0,
  shrinksBy: 0.55,
};
