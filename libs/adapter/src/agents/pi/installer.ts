import { join } from 'node:path';
import { pluginSource } from '../../host/hook-command';
import type { Installer } from '../agent';
import { configFolder } from './command-line';

export const installer: Installer = {
  changes: ({ env, root }) => [
    {
      file: join(root === undefined ? configFolder(env) : join(root, '.pi'), 'extensions', 'economizer.js'),
      content: pluginSource('pi'),
    },
  ],
  advice: 'It takes effect in the next pi session, or after /reload.',
};
