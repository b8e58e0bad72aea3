import type { Env } from '../../options';

// A new OpenCode fetches its plugin package in the background, and waits for that once any plugin is configured. With
// no registry in reach, npm's retries make the wait over a minute. So they are off until the plugin has loaded.

const marker = 'ECONOMIZER_NO_RETRIES';

export function withoutRetries(env: Env): Env {
  return (env.npm_config_fetch_retries ?? env.NPM_CONFIG_FETCH_RETRIES)
    ? {}
    : { npm_config_fetch_retries: '0', [marker]: '1' };
}

export function restoreRetries(env: NodeJS.ProcessEnv): void {
  if (env[marker]) for (const name of ['npm_config_fetch_retries', marker]) Reflect.deleteProperty(env, name);
}
