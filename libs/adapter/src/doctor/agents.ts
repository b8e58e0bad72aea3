import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isDeepStrictEqual, promisify } from 'node:util';
import type { Agent, Finding } from '../agents/agent';
import { agents } from '../agents/registry';
import { isInPlace } from '../install/changes';
import { envOf, type Installation, installations, profileOf, thisCopy } from '../install/installation';
import { withoutLaunchers } from '../install/launcher';
import type { Env } from '../options';
import { ok, problem, warning } from './finding';

const versionTimeoutMs = 30_000;

/** Undefined where the program is not on PATH. */
async function versionOf({ program }: Pick<Agent, 'program'>, env: Env): Promise<string | undefined> {
  try {
    const asking = promisify(execFile)(program, ['--version'], {
      env: withoutLaunchers(env),
      timeout: versionTimeoutMs,
    });
    asking.child.stdin?.end();
    const { stdout, stderr } = await asking;
    return /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0] ?? 'of unknown version';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? undefined : 'of unknown version';
  }
}

/** What the hooks of another copy's installation start. Undefined for this copy's, and where they start nothing. */
async function copyInUse({ by }: Installation, env: Env): Promise<string | undefined> {
  if (!by || isDeepStrictEqual(by, thisCopy())) return undefined;
  if (by.paths.every((path) => existsSync(path))) return by.paths.join(' ');
  return (await versionOf({ program: 'economizer' }, env)) && 'the `economizer` on the PATH';
}

async function checkInstallation(agent: Agent, installation: Installation, env: Env): Promise<Finding[]> {
  const { root, done } = installation;
  const installer = await agent.installer();
  const target = { env: envOf(agent, installation, env), home: homedir(), root };
  const profile = profileOf(installation);
  const where = `${agent.title}'s installation ${root === undefined ? 'for this user' : `in ${root}`}${profile}`;
  const fix = `Run \`economizer install ${agent.name}${root === undefined ? '' : ' --here'}\` again${profile}.`;
  const changed = done.find((each) => !isInPlace(each));
  if (changed) return [problem(`${where} is incomplete: ${changed.change.file} has changed.`, fix)];
  const written = new Set(done.map(({ change }) => JSON.stringify(change)));
  const findings: Finding[] = [];
  if (!installer.changes(target).every((change) => written.has(JSON.stringify(change)))) {
    const copy = await copyInUse(installation, env);
    if (!copy)
      return [problem(`${where} was made by another copy of Economizer or Node, or under another policy.`, fix)];
    findings.push(warning(`${where} was made by another copy of Economizer or Node. Its hooks run ${copy}.`, fix));
  }
  findings.push(...((await installer.check?.(target)) ?? []), ...((await installer.checkPolicy?.(target)) ?? []));
  return findings.length > 0 ? findings : [ok(`${where} is in place.`)];
}

/** Someone who has installed nothing may not use this agent, or only through `run`: nothing of theirs is broken. */
async function checkUninstalled(agent: Agent, env: Env): Promise<Finding[]> {
  const findings = (await (await agent.installer()).checkPolicy?.({ env, home: homedir() })) ?? [];
  return findings.map((finding) => (finding.level === 'problem' ? { ...finding, level: 'warning' } : finding));
}

async function checkAgent(agent: Agent, env: Env): Promise<Finding[]> {
  // A roll-out may have been written here only to be shipped.
  const own = installations(env).filter((each) => each.agent === agent.name && !each.managed);
  const findings = (await Promise.all(own.map((each) => checkInstallation(agent, each, env)))).flat();
  const version = await versionOf(agent, env);
  if (version === undefined) return findings;
  if (own.length === 0) findings.push(...(await checkUninstalled(agent, env)));
  const { title, testedVersion } = agent;
  if (version === testedVersion) return [ok(`${title} ${version} is the tested version.`), ...findings];
  const fix = `If tasks or levers go missing, use ${testedVersion} or update Economizer.`;
  return [warning(`${title} ${version} is untested.`, fix), ...findings];
}

export async function checkAgents(env: Env): Promise<Finding[]> {
  const findings = (await Promise.all(agents.map((agent) => checkAgent(agent, env)))).flat();
  const fix = `Economizer works with: ${agents.map(({ program }) => program).join(', ')}.`;
  return findings.length > 0 ? findings : [warning('No agent was found on PATH.', fix)];
}
