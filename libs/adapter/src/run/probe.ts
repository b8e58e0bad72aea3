import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { fields, text } from '@economizer/traces/fields';
import type { Agent, CommandLine, Probe } from '../agents/agent';
import { within } from '@economizer/network/deadline';
import { attempt, changedAt, readJson, readText, writeWhole } from '../files';
import { socketFolder } from '../host/address';
import type { Options } from '../options';
import { cacheFolder, cacheLifeMs } from '../service/cached';

/** Which of the flags that `launch` adds an installed agent accepts. */
export type FlagSupport = 'all' | 'no-masks' | 'none';

const probeTimeoutMs = 30_000;

function fileOf(program: string, { env, cwd }: CommandLine): string | undefined {
  const folders = program.includes('/') ? [''] : (env.PATH ?? '').split(delimiter);
  const found = folders.map((folder) => resolve(cwd, folder, program)).find(existsSync);
  return found && realpathSync(found);
}

/** From npm's package, or the path of an installer that keeps versions apart. Asking the program would take seconds. */
function versionAt(file: string): string | undefined {
  const packaged = [dirname(file), dirname(dirname(file))].map((folder) => readJson(join(folder, 'package.json')));
  return text(fields(packaged.find(Boolean)).version) ?? /\/(\d+\.\d+\.\d+)(\/[^/]+){0,2}$/.exec(file)?.[1];
}

async function passes(program: string, probe: Probe, { env, cwd }: CommandLine, folder: string): Promise<boolean> {
  // Some agents exit before a pipe has taken all of their help.
  const file = join(folder, `${hashOf(...probe.args)}.txt`);
  const output = openSync(file, 'w');
  const child = spawn(program, probe.args, {
    cwd,
    env: { ...env, ...(probe.homeVariable && { [probe.homeVariable]: folder }) },
    stdio: ['ignore', output, output],
    timeout: probeTimeoutMs,
  });
  closeSync(output);
  const code = await new Promise((done, fail) =>
    child.on('error', fail).on('exit', (code, signal) => (signal ? fail(new Error(signal)) : done(code))),
  );
  const words = new Set(readText(file)?.match(/--[\w-]+/g));
  return code === 0 && (probe.lists ?? []).every((flag) => words.has(flag));
}

/**
 * Agents refuse to start on a flag or setting that they do not know, so any copy but the tested version is asked first,
 * once a day. It waits no longer than a start with no cached policy does; a late answer is kept for next time.
 */
export async function flagSupportOf(
  agent: Agent,
  program: string,
  line: CommandLine,
  options: Options,
): Promise<FlagSupport> {
  const { probes, testedVersion } = agent;
  const file = probes && fileOf(program, line);
  const version = file && versionAt(file);
  if (!file || version === testedVersion) return 'all';

  const kept = join(cacheFolder(options), hashOf(file, String(changedAt(file)), version ?? '', JSON.stringify(probes)));
  const ask = async (): Promise<FlagSupport> => {
    const folder = mkdtempSync(`${socketFolder(line.env)}/probe-`);
    process.on('exit', () => attempt(() => rmSync(folder, { recursive: true })));
    const [starts, masks] = await Promise.all(
      [probes.start, probes.masks].map(async (probe) => !probe || passes(program, probe, line, folder)),
    );
    const support = starts ? (masks ? 'all' : 'no-masks') : 'none';
    attempt(() => writeWhole(kept, support));
    return support;
  };
  const known = (['all', 'no-masks', 'none'] as const).find((support) => support === readText(kept));
  if (known && Date.now() - changedAt(kept) < cacheLifeMs) return known;
  // A version manager's shim stays the same file through updates, so even a kept answer is renewed.
  const asking = ask().catch(() => undefined);
  // New versions seldom remove a flag.
  const isNewer = version !== undefined && testedVersion.localeCompare(version, 'en', { numeric: true }) < 0;
  return known ?? (await within(options.deadlineMs.uncached, asking)) ?? (isNewer ? 'all' : 'none');
}
