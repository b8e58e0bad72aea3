import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { askCodex } from '@economizer/adapter/agents/codex/app-server';
import type { Driver } from '../suite/driver';
import type { World } from '../suite/world';

// Codex's own sandbox needs user namespaces, which not every machine that runs the tests allows.
export const permissions = ['-c', 'sandbox_mode="danger-full-access"', '-c', 'approval_policy="never"'];
const exec = ['exec', ...permissions, '--skip-git-repo-check'];

/** In code mode the model calls a tool by writing a script. */
export const script = (tool: string, input: unknown) => ({
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const patch = (body: string) => script('apply_patch', `*** Begin Patch\n${body}\n*** End Patch`);

/** Approves every listed hook by the two requests that the terminal interface makes when a person does. */
export async function approveHooks({ env, folder: cwd }: World) {
  const { data }: any = await askCodex({ env, cwd }, 'hooks/list', { cwds: [cwd] });
  const value = Object.fromEntries(
    data[0].hooks.map(({ key, currentHash }: any) => [key, { trusted_hash: currentHash }]),
  );
  await askCodex({ env, cwd }, 'config/batchWrite', {
    edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }],
  });
}

export const codex: Driver = {
  agent: 'codex',
  program: 'codex',
  configure({ home, modelUrl }) {
    mkdirSync(join(home, '.codex'));
    // A base URL alone keeps the built-in provider, and with it the web tool.
    const settings = `openai_base_url = "${modelUrl}/v1"\ncheck_for_update_on_startup = false\n\n[analytics]\nenabled = false\n`;
    writeFileSync(
      join(home, '.codex/config.toml'),
      `${settings}\n[features]\ndaemon_auto_start = false\nplugins = false\n`,
    );
    writeFileSync(join(home, '.codex/auth.json'), JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: 'dummy' }));
    return {};
  },
  async setUp(world) {
    await world.economizer('install', 'codex');
    await approveHooks(world);
  },
  headless: (task) => [...exec, task],
  resume: (task) => [...exec, 'resume', '--last', task],
  shell: (cmd) => script('exec_command', { cmd }),
  write: (path, content) => patch(`*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}`),
  // The terminal interface also asks for a title, as JSON.
  isMain: ({ body }) => body.text?.format === undefined,
  prefixOf: ({ body, tools, system }) => [body.input[0].tools, tools, system],
  shrinksBy: 0.28,
};
