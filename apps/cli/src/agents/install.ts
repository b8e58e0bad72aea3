import { homedir } from 'node:os';
import type { Agent, InstallTarget } from '@economizer/adapter/agents/agent';
import { agentCalled, agents } from '@economizer/adapter/agents/registry';
import type { Change } from '@economizer/adapter/install/changes';
import { install, uninstall } from '@economizer/adapter/install/installation';
import { launcherFolder, launcherFor } from '@economizer/adapter/install/launcher';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { type JsonOption, report } from '../terminal/report';
import { paint, printable } from '../terminal/text';

export interface InstallOptions extends JsonOption {
  here?: boolean;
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

function targetOf({ here }: InstallOptions): InstallTarget {
  return { env: process.env, home: homedir(), root: here ? repositoryOf(process.cwd()).root : undefined };
}

function describe(change: Change, inFull: boolean): string {
  const indented = (text: string): string => `\n${printable(text.trimEnd()).replace(/^/gm, '    ')}`;
  const file = paint('bold', printable(change.file));
  if ('content' in change) return `  write ${file}${inFull ? indented(change.content) : ''}`;
  if ('append' in change) return `  append to ${file}${indented(change.append)}`;
  return `  add to ${file}${indented(change.items.map(({ path, value }) => `${path.join('.')}: ${JSON.stringify(value)}`).join('\n'))}`;
}

export async function installAgent(name: string, options: InstallOptions): Promise<void> {
  const { here, launcher, dryRun = false } = options;
  if (here && launcher) throw new Error('A launcher serves all repositories. Leave out --here or --launcher.');
  const agent = agentNamed(name);
  const target = targetOf(options);
  const installer = await agent.installer();
  const changes = [...installer.changes(target), ...(launcher ? [launcherFor(agent, target.env)] : [])];
  if (!dryRun) install(agent, target, changes);

  const advice = [
    installer.advice,
    launcher &&
      `Put ${launcherFolder(target.env)} first on your PATH, so that \`${agent.program}\` starts the launcher.`,
    !launcher &&
      installer.needsLauncher &&
      `Masking tools needs launch flags: \`economizer install ${agent.name} --launcher\`.`,
    here && "The files name this machine's paths, so keep them out of commits.",
    `Undo with \`economizer uninstall ${agent.name}${here ? ' --here' : ''}\`.`,
  ].filter((line) => typeof line === 'string');
  report(options, { agent: agent.name, root: target.root, written: !dryRun, changes, advice }, () =>
    [
      dryRun ? `Installing for ${agent.title} would:` : `Installed for ${agent.title}:`,
      ...changes.map((change) => describe(change, dryRun)),
      ...(dryRun ? [] : advice),
    ].join('\n'),
  );
}

export function uninstallAgent(name: string, options: InstallOptions): void {
  const agent = agentNamed(name);
  const { undone = [], kept = [] } = uninstall(agent, targetOf(options)) ?? {};
  const elsewhere = options.here
    ? 'in this repository'
    : 'for this user. For one repository, run this there with --here';
  report(options, { agent: agent.name, undone, kept }, () =>
    undone.length + kept.length === 0
      ? `Nothing is installed for ${agent.title} ${elsewhere}.`
      : printable(
          [
            ...undone.map((file) => `undid ${file}`),
            ...kept.map((file) => `kept ${file}, which you have changed`),
          ].join('\n'),
        ),
  );
}
