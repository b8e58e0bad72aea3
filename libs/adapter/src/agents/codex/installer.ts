import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { list, text } from '@economizer/traces/fields';
import { problem } from '../../doctor/finding';
import { hostVariable } from '../../host/address';
import { execOwn, fromPath, hookCommand } from '../../host/hook-command';
import type { Change } from '../../install/changes';
import { withoutLaunchers } from '../../install/launcher';
import type { Exporter, Finding, Installer, InstallTarget } from '../agent';
import { askCodex } from './app-server';
import { keepingApprovals } from './approvals';
import { isOurCommand, relayName as server } from './hooks';
import { codexHome, managedFolder } from './settings';

/** In seconds, for a host that has hung. Codex's own limit is ten minutes. */
const timeout = 10;
/** Longer than the longest wait for a command. The relay itself gives up on a host that has hung. */
const holdTimeout = 310;

const command = (event: string, seconds = timeout): object => ({
  type: 'command',
  command: hookCommand('codex', event),
  timeout: seconds,
});
const relayed = (event: string): object => ({ type: 'mcp_tool', server, tool: 'hook', input: { event }, timeout });

const hookGroups = (): Record<string, object> => ({
  UserPromptSubmit: { hooks: [command('UserPromptSubmit')] },
  SessionStart: { matcher: 'compact', hooks: [command('SessionStart')] },
  // No hook follows a patch or an MCP call that fails, so a loop of those gets its redirect at the next attempt.
  PreToolUse: { matcher: '^(apply_patch|mcp__.*)$', hooks: [relayed('PreToolUse')] },
  PostToolUse: { hooks: [relayed('PostToolUse')] },
  PreModelRequest: {
    hooks: [
      {
        ...relayed('PreModelRequest'),
        input: { event: 'polling.request', request: '${request_id}', transcript: '${transcript_path}' },
        timeout: holdTimeout,
      },
    ],
  },
  Stop: { hooks: [relayed('Stop')] },
  // Codex allows this hook three seconds at most.
  SessionEnd: { hooks: [command('SessionEnd', 3)] },
});

const folderOf = ({ env, root }: InstallTarget): string => (root === undefined ? codexHome(env) : join(root, '.codex'));

function relayTable(): string {
  const relay = {
    command: '/bin/sh',
    args: ['-c', `${execOwn('codex-relay', '')}; exec ${fromPath('codex-relay')}`],
    tool_timeout_sec: holdTimeout,
    env_vars: [hostVariable, 'ECONOMIZER_HOME', 'ECONOMIZER_DISABLE', 'TMPDIR'],
  };
  return `[mcp_servers.${server}]\n${stringify(relay).trimEnd()}\n`;
}

async function check(target: InstallTarget): Promise<Finding[]> {
  const cwd = target.root ?? target.home;
  const answer = await askCodex({ env: withoutLaunchers(target.env), cwd }, 'hooks/list', { cwds: [cwd] });
  if (!answer)
    return [
      problem(
        'Codex could not be asked whether its hooks are approved.',
        'Put `codex` on PATH, and see that it starts.',
      ),
    ];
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
    return [problem(`Codex does not load the hooks in ${file}.${cause ? ` It says: ${cause}` : ''}`, fix)];
  }
  const idle = ours.filter(
    ({ enabled, trustStatus }) => !enabled || (trustStatus !== 'trusted' && trustStatus !== 'managed'),
  );
  if (idle.length === 0) return [];
  return [
    problem(
      `Codex skips ${idle.length} of the hooks in ${file}: they are untrusted or disabled.`,
      'Start `codex` and approve them, or use /hooks there.',
    ),
  ];
}

function changesIn(folder: string): Change[] {
  const [hooks = '', settings = ''] = ['hooks.json', 'config.toml'].map((each) => join(folder, each));
  return [
    { file: hooks, items: Object.entries(hookGroups()).map(([event, value]) => ({ path: ['hooks', event], value })) },
    { file: settings, append: relayTable() },
  ];
}

function telemetryIn(folder: string, { url, token = '' }: Exporter): Change {
  const http = { endpoint: `${url}/v1/logs`, protocol: 'binary', headers: { Authorization: `Bearer ${token}` } };
  const append = `[otel]\n${stringify({ otel: { exporter: { 'otlp-http': http } } }).trimEnd()}\n`;
  return { file: join(folder, 'config.toml'), append };
}

export const installer: Installer = {
  changes: (target) => changesIn(folderOf(target)),
  around: (target, work) => keepingApprovals(join(folderOf(target), 'hooks.json'), codexHome(target.env), work),
  managed: {
    folder: managedFolder,
    changes: (folder, _, exporter) => [...changesIn(folder), ...(exporter ? [telemetryIn(folder, exporter)] : [])],
    telemetry: { text: 'tool' },
  },
  advice: 'Start `codex` and approve the hooks when it asks. Until then Codex skips them.',
  needsLauncher: true,
  check,
};
