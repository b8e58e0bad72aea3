import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import type { Driver } from '../suite/driver';

export const settings = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  model: { name: 'gemini-3.1-pro-preview' },
};

export const gemini: Driver = {
  agent: 'gemini',
  program: 'gemini',
  configure({ home, modelUrl }) {
    writeWhole(join(home, '.gemini/settings.json'), JSON.stringify(settings, null, 2));
    return { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
  // A scripted model can answer so soon that Gemini CLI exits while its start-up is still taking this lock. Its next
  // start would then wait for up to 51 s.
  tidy: (home) => rmSync(join(home, '.gemini/projects.json.lock'), { recursive: true, force: true }),
  headless: (task) => ['-p', task, '--yolo'],
  resume: (task) => ['-p', task, '--yolo', '--resume', 'latest'],
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (path, content) => ({ name: 'write_file', input: { file_path: path, content } }),
  isMain: ({ tools }) => tools.length > 0,
  offersCatalog: true,
  shrinksBy: 0.22,
};
