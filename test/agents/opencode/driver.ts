import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import type { Driver } from '../suite/driver';

export const opencode: Driver = {
  agent: 'opencode',
  program: 'opencode',
  configure({ home, modelUrl }) {
    const config = {
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' } } },
    };
    writeWhole(join(home, '.config/opencode/opencode.json'), JSON.stringify(config));
    return {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      // OpenCode asks npm for its plugin package, which our plugin does not need. This answers 404.
      npm_config_registry: modelUrl,
    };
  },
  headless: (task) => ['run', task],
  resume: (task) => ['run', '--continue', task],
  shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  isMain: ({ system }) => !system.includes('title generator'),
  offersCatalog: true,
  shrinksBy: 0.25,
};
