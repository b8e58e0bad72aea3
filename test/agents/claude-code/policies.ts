import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manage, rollOut } from '../suite/managed';
import type { World } from '../suite/world';

/** Managed settings, by what they leave to a personal plugin. */
export const policies = {
  guarded: { permissions: { deny: ['WebFetch'] } },
  noMods: { pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } } },
  noPersonalHooks: { allowManagedHooksOnly: true },
  noHooks: { disableAllHooks: true },
};

export const underPolicy = (world: World, policy: object) =>
  manage(world, { 'claude-code/managed-settings.json': policy });

export async function rolledOutUnder(world: World, policy: object): Promise<void> {
  underPolicy(world, policy);
  await rollOut(world, 'claude-code');
}

/** A made-up login, in place of the API key. */
export function signInToTeam({ home, env }: World): void {
  const claudeAiOauth = { accessToken: 'dummy', expiresAt: 9e12, scopes: ['user:inference'], subscriptionType: 'team' };
  mkdirSync(join(home, '.claude'), { recursive: true });
  writeFileSync(join(home, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));
  delete env.ANTHROPIC_API_KEY;
}

/** Answers the questions of a first start in a terminal. */
export function welcome({ home, folder }: World): void {
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'], rejected: [] },
    projects: { [realpathSync(folder)]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(home, '.claude.json'), JSON.stringify(answers));
}
