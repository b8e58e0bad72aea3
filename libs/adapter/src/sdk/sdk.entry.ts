// For programs that use an agent's SDK: `require('economizer/sdk')`.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { shellWord } from '@economizer/format/shell';
import { homeFolder } from '../connection';
import { attempt, foldersUpFrom, writeWhole } from '../files';
import { launcherScript } from '../install/launcher';
import type * as api from './api';

const claudeBinary = `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`;
const isMusl = (): boolean => existsSync(`/lib/ld-musl-${process.arch === 'x64' ? 'x86_64' : 'aarch64'}.so.1`);

/** Each SDK's package, and where among its dependencies its executable may be. */
const sdks: Record<api.SdkAgent, { name: string; programs: () => string[] }> = {
  'claude-code': {
    name: '@anthropic-ai/claude-agent-sdk',
    programs: () => (isMusl() ? ['-musl', ''] : ['', '-musl']).map((libc) => `${claudeBinary}${libc}/claude`),
  },
  codex: { name: '@openai/codex-sdk', programs: () => ['@openai/codex/bin/codex.js'] },
};

/** By hand, since the SDKs' `exports` hide their folders from `require.resolve`. */
function findInPackages(paths: string[], starts: string[]): string | undefined {
  const folders = starts.flatMap(foldersUpFrom);
  const found = folders.flatMap((folder) => paths.map((path) => join(folder, 'node_modules', path))).find(existsSync);
  return found && realpathSync(found);
}

function programOf(agent: api.SdkAgent): string {
  const { name, programs } = sdks[agent];
  const script = attempt(() => dirname(realpathSync(process.argv[1] ?? '')));
  const sdk = findInPackages([name], [script ?? __dirname, __dirname, process.cwd()]);
  const program = sdk && findInPackages(programs(), [sdk]);
  if (!program) throw new Error(`No executable of ${name} was found. Install that package, or pass \`program\`.`);
  return program;
}

export const launcher: typeof api.launcher = (agent, { program: given, verify } = {}) => {
  if (!Object.hasOwn(sdks, agent)) throw new TypeError(`\`agent\` must be one of: ${Object.keys(sdks).join(', ')}.`);
  const program = given?.includes('/') ? resolve(given) : (given ?? programOf(agent));
  if (process.platform === 'win32') return program;
  const script = launcherScript(program, verify ? `--verify ${shellWord(verify)}` : '');
  // The Claude Agent SDK would have Node run a file whose name ends in .js.
  const file = resolve(homeFolder(), 'launchers', hashOf(script), basename(program, '.js'));
  attempt(() => existsSync(file) || writeWhole(file, script, 0o700));
  // On a disk that takes no writes, the agent runs alone.
  return existsSync(file) ? file : program;
};
