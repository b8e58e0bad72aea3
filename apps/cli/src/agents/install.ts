import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Agent, Installer, InstallTarget } from '@economizer/adapter/agents/agent';
import { agentCalled, agents } from '@economizer/adapter/agents/registry';
import { installedPaths } from '@economizer/adapter/host/hook-command';
import { shellWord } from '@economizer/format/shell';
import type { Change } from '@economizer/adapter/install/changes';
import { install, installations, profileOf, uninstall } from '@economizer/adapter/install/installation';
import { launcherFolder, launcherFor } from '@economizer/adapter/install/launcher';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { type JsonOption, report } from '../terminal/report';
import { paint, printable } from '../terminal/text';
import { findingLine } from './finding.view';
import { asksForTelemetry, chooseTelemetry, type TelemetryOptions } from './telemetry';

export interface InstallOptions extends JsonOption, TelemetryOptions {
  here?: boolean;
  managed?: string;
  launcher?: boolean;
  dryRun?: boolean;
}

function agentNamed(name: string): Agent {
  const agent = agentCalled(name);
  if (agent) return agent;
  throw new Error(
    `"${name}" is no agent that Economizer knows. Name one of: ${agents.map((each) => each.name).join(', ')}.`,
  );
}

function targetOf({ here, launcher, managed, ...options }: InstallOptions): InstallTarget {
  if (managed === undefined && asksForTelemetry(options)) throw new Error('Telemetry is set up only with --managed.');
  const place = { env: process.env, home: homedir() };
  if (managed === undefined) return { ...place, root: here ? repositoryOf(process.cwd()).root : undefined };
  if (here || launcher) throw new Error('A managed roll-out serves every user. Leave out --here and --launcher.');
  if (!managed.trim()) throw new Error('--managed needs a folder.');
  return { ...place, managed: resolve(managed) };
}

function describe(change: Change, inFull: boolean): string {
  const indented = (text: string): string => `\n${printable(text.trimEnd()).replace(/^/gm, '    ')}`;
  const file = paint('bold', printable(change.file));
  if ('content' in change) return `  write ${file}${inFull ? indented(change.content) : ''}`;
  if ('append' in change) return `  append to ${file}${indented(change.append)}`;
  return `  add to ${file}${indented(change.items.map(({ path, value }) => `${path.join('.')}: ${JSON.stringify(value)}`).join('\n'))}`;
}

interface Work {
  changes: Change[];
  advice: (string | false | undefined)[];
}

function forUser(agent: Agent, installer: Installer, target: InstallTarget, { here, launcher }: InstallOptions): Work {
  if (here && launcher) throw new Error('A launcher serves all repositories. Leave out --here or --launcher.');
  return {
    changes: [...installer.changes(target), ...(launcher ? [launcherFor(agent, target.env)] : [])],
    advice: [
      installer.advice,
      launcher &&
        `Put ${launcherFolder(target.env)} first on your PATH, so that \`${agent.program}\` starts the launcher.`,
      !launcher &&
        installer.needsLauncher &&
        `Masking tools needs launch flags: \`economizer install ${agent.name} --launcher\`.`,
      here && "The files name this machine's paths, so keep them out of commits.",
      `Undo with \`economizer uninstall ${agent.name}${here ? ' --here' : ''}\`.`,
    ],
  };
}

async function forEveryone(
  { name, title }: Agent,
  { managed, needsLauncher }: Installer,
  folder: string,
  options: TelemetryOptions,
): Promise<Work> {
  if (!managed)
    throw new Error(`${title} has no managed settings. Have \`economizer install ${name}\` run as each user instead.`);
  const isElsewhere = folder !== managed.folder;
  const telemetry = await chooseTelemetry(title, managed, folder, options);
  return {
    changes: managed.changes(folder, process.env, telemetry.exporter),
    advice: [
      isElsewhere && `On each machine, add these files to ${managed.folder}, keeping the settings that are there.`,
      isElsewhere && managed.namesItsFolder && `They name ${folder}, so ship that folder too.`,
      'The files and their folders must belong to root, and be writable by nobody else.',
      `Every user must be able to run ${installedPaths().join(' and ')}.`,
      needsLauncher && `Masking tools needs launch flags: \`economizer install ${name} --launcher\`, as each user.`,
      'No trace is sent until a person has run `economizer login` and `economizer config capture` names their repository.',
      managed.telemetry && telemetry.advice,
      `Undo with \`economizer uninstall ${name} --managed ${shellWord(folder)}\`.`,
    ],
  };
}

const editing = <T>(installer: Installer, target: InstallTarget, work: () => T): T =>
  installer.around ? installer.around(target, work) : work();

export async function installAgent(name: string, options: InstallOptions): Promise<void> {
  const { launcher, dryRun = false } = options;
  const agent = agentNamed(name);
  const target = targetOf(options);
  const { root, managed } = target;
  const installer = await agent.installer();
  const work = managed
    ? await forEveryone(agent, installer, managed, options)
    : forUser(agent, installer, target, options);
  const { changes } = work;
  if (!dryRun) editing(installer, target, () => install(agent, target, changes));

  const findings = (dryRun || managed ? undefined : await installer.checkPolicy?.(target)) ?? [];
  // A launcher works without the agent's hooks.
  const isIdle = !launcher && findings.some(({ level }) => level === 'problem');
  const advice = work.advice
    .filter((line) => typeof line === 'string')
    .filter((line) => !isIdle || line !== installer.advice);
  const outcome = isIdle ? `Written for ${agent.title}, but it will not run:` : `Installed for ${agent.title}:`;
  report(options, { agent: agent.name, root, managed, written: !dryRun, changes, advice, findings }, () =>
    [
      dryRun ? `Installing for ${agent.title} would:` : outcome,
      ...changes.map((change) => describe(change, dryRun)),
      ...findings.map(findingLine),
      ...(dryRun ? [] : advice),
    ].join('\n'),
  );
  if (isIdle) process.exitCode = 1;
}

export async function uninstallAgent(name: string, options: InstallOptions): Promise<void> {
  const agent = agentNamed(name);
  const target = targetOf(options);
  const installer = await agent.installer();
  const changes = target.managed
    ? (await forEveryone(agent, installer, target.managed, { telemetry: false })).changes
    : installer.changes(target);
  const { undone, kept } = editing(installer, target, () => uninstall(agent, target, changes));
  const otherProfiles = installations(target.env)
    .filter((each) => each.agent === agent.name && !(each.root ?? each.managed ?? target.root ?? target.managed))
    .map((each) => `It is still installed${profileOf(each) || ' in the usual profile'}.`);
  const elsewhere = options.managed
    ? `in ${printable(options.managed)}`
    : options.here
      ? 'in this repository'
      : 'for this user. For one repository, run this there with --here';
  const lines = [
    ...(undone.length + kept.length === 0 ? [`Nothing is installed for ${agent.title} ${elsewhere}.`] : []),
    ...undone.map((file) => `undid ${file}`),
    ...kept.map((file) => `kept ${file}, which you have changed`),
    ...otherProfiles,
  ];
  report(options, { agent: agent.name, undone, kept }, () => printable(lines.join('\n')));
}
