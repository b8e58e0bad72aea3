import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { fields, list, text } from '@economizer/traces/fields';
import { readText } from '../../files';
import { hostVariable } from '../../host/address';
import { hookCommand } from '../../host/hook-command';
import type { Change } from '../../install/changes';
import { withoutLaunchers } from '../../install/launcher';
import type { Finding, Installer, InstallTarget } from '../agent';
import { askCodex } from './app-server';
import { isOurCommand } from './hooks';
import { codexHome, managedFolder, tomlOf } from './settings';

const server = 'economizer';
/** In seconds, for a host that has hung. Codex's own limit is ten minutes. */
const timeout = 10;

const command = (event: string, seconds = timeout): object => ({
  type: 'command',
  command: hookCommand('codex', event),
  timeout: seconds,
});
const relayed = (event: string): object => ({ type: 'mcp_tool', server, tool: 'hook', input: { event }, timeout });

const hookGroups = (): Record<string, object> => ({
  UserPromptSubmit: { hooks: [command('UserPromptSubmit')] },
  SessionStart: { matcher: 'compact', hooks: [command('SessionStart')] },
  // No hook follows a patch or an MCP call that fails, so a loop of those hears its redirect at the next attempt.
  PreToolUse: { matcher: '^(apply_patch|mcp__.*)$', hooks: [relayed('PreToolUse')] },
  PostToolUse: { hooks: [relayed('PostToolUse')] },
  Stop: { hooks: [relayed('Stop')] },
  // Codex allows this one no more.
  SessionEnd: { hooks: [command('SessionEnd', 3)] },
});

const folderOf = ({ env, root }: InstallTarget): string => (root === undefined ? codexHome(env) : join(root, '.codex'));

/** Throws where the table would leave Codex with settings that it cannot read. */
function relayTable(file: string): string {
  const relay = {
    command: process.execPath,
    args: [require.resolve('#dist/codex-relay.js')],
    env_vars: [hostVariable, 'ECONOMIZER_HOME', 'ECONOMIZER_DISABLE', 'TMPDIR'],
  };
  const table = `[mcp_servers.${server}]\n${stringify(relay).trimEnd()}\n`;
  const before = (readText(file) ?? '').replaceAll('\r\n', '\n');
  const isReadable = (settings: string): boolean => server in fields(tomlOf(settings).mcp_servers);
  const earlier = new RegExp(`^\\[mcp_servers\\.${server}\\]\n.*\n.*codex-relay\\.js.*\n.*$`, 'm');
  if (isReadable(`${before.replace(earlier, '')}\n${table}`)) return table;
  throw new Error(
    `${file} is not valid TOML, has its own MCP server "${server}", or lists mcp_servers inline. Mend it, then try again.`,
  );
}

async function check(target: InstallTarget): Promise<Finding[]> {
  const problem = (detail: string, fix: string): Finding[] => [{ level: 'problem', detail, fix }];
  const cwd = target.root ?? target.home;
  const answer = await askCodex({ env: withoutLaunchers(target.env), cwd }, 'hooks/list', { cwds: [cwd] });
  if (!answer)
    return problem(
      'Codex could not be asked whether its hooks are approved.',
      'Put `codex` on PATH, and see that it starts.',
    );
  const [{ hooks, warnings } = {}] = list(answer.data);
  const file = join(folderOf(target), 'hooks.json');
  const ours = list(hooks).filter(
    (hook) =>
      (hook.source === 'user') === (target.root === undefined) &&
      (hook.server === server || isOurCommand(hook.command)),
  );
  if (ours.length === 0) {
    const cause = Array.isArray(warnings) ? text(warnings[0]) : undefined;
    const fix =
      'Trust the project in `codex`, and see that no setting turns hooks off (features.hooks, allow_managed_hooks_only).';
    return problem(`Codex does not load the hooks in ${file}.${cause ? ` It says: ${cause}` : ''}`, fix);
  }
  const idle = ours.filter(
    ({ enabled, trustStatus }) => !enabled || (trustStatus !== 'trusted' && trustStatus !== 'managed'),
  );
  if (idle.length === 0) return [];
  return problem(
    `Codex skips ${idle.length} of the hooks in ${file}: they are untrusted or disabled.`,
    'Start `codex` and approve them, or use /hooks there.',
  );
}

function changesIn(folder: string): Change[] {
  const [hooks = '', settings = ''] = ['hooks.json', 'config.toml'].map((each) => join(folder, each));
  return [
    { file: hooks, items: Object.entries(hookGroups()).map(([event, value]) => ({ path: ['hooks', event], value })) },
    { file: settings, append: relayTable(settings) },
  ];
}

export const installer: Installer = {
  changes: (target) => changesIn(folderOf(target)),
  managed: { folder: managedFolder, changes: changesIn },
  advice: 'Start `codex` and approve the hooks when it asks. Until then Codex skips them.',
  needsLauncher: true,
  check,
};
