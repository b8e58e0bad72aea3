import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import type { Driver } from '../suite/driver';

export const pi: Driver = {
  agent: 'pi',
  program: 'pi',
  configure({ home, modelUrl }) {
    const models = [{ id: 'claude-sonnet-4-5', reasoning: true }];
    const scripted = { baseUrl: modelUrl, api: 'anthropic-messages', apiKey: 'dummy', models };
    writeWhole(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { scripted } }));
    return { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' };
  },
  headless: (task) => ['-p', task],
  resume: (task) => ['--continue', '-p', task],
  shell: (command) => ({ name: 'bash', input: { command } }),
  write: (path, content) => ({ name: 'write', input: { path, content } }),
  shrinksBy: 0,
};
