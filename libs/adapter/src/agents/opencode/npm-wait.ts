import type { Env } from '../../options';

// A new OpenCode fetches its plugin package in the background, and waits for that once any plugin is configured. Ours
// does not use the package, so npm gets settings that end the wait, until the plugin has loaded.

/** Names the variables that are ours. */
const marker = 'ECONOMIZER_NPM_SETTINGS';

/** A setting that the user has made stays theirs. */
export function npmSettings(env: Env, settings: Record<string, string>): Env {
  const ours = Object.entries(settings)
    .map(([name, value]) => [`npm_config_${name}`, value] as const)
    .filter(([name]) => (env[name] ?? env[name.toUpperCase()]) === undefined);
  return { ...Object.fromEntries(ours), [marker]: ours.map(([name]) => name).join(' ') };
}

export function restoreNpm(env: Env): void {
  for (const name of [...(env[marker]?.split(' ') ?? []), marker]) Reflect.deleteProperty(env, name);
}
