import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';
import type { DecisionOptions } from './skills';

const repoHelp = "the repository (default: the current folder's)";

const decisions = [
  ['approve', 'Let a skill that waits be served, for as long as the evidence supports it.'],
  ['revoke', 'Take an approval back, and a pin with it. New conversations go without a skill that then waits.'],
  ['pin', 'Serve a skill in every environment, whatever the evidence.'],
  ['unpin', 'Let the evidence decide about a pinned skill again.'],
  ['forget', 'Withdraw a skill, also from running conversations. It never returns.'],
] as const;

export function registerSkills(program: CliCommand): void {
  const skills = program
    .command('skills')
    .description('See the facts that agents are told about a repository, and approve, pin or forget them.')
    .examples({
      skills: "This repository's skills",
      'skills explain 3f9a': 'The evidence for one, and who received it',
      'skills queue': 'What waits for approval, in all repositories',
    });

  skills
    .command('list', { isDefault: true })
    .description("List a repository's skills, served ones first.")
    .option('--repo <repo>', repoHelp)
    .option('--status <status>', 'active, waiting, candidate, unneeded, superseded, retired or forgotten')
    .examples({ 'skills list --repo github.com/acme/shop --status active': 'Only what is served' })
    .reports(() => import('./skills'), 'list');

  skills
    .command('queue')
    .description('List the skills that wait for approval, in all repositories.')
    .examples({ 'skills queue': 'Each skill, with the reasons why it waits' })
    .reports(() => import('./skills'), 'queue');

  skills
    .command('shared')
    .description('List the facts about an environment that repositories share.')
    .examples({ 'skills shared': 'Each skill, with its environment and the repositories that confirm it' })
    .reports(() => import('./skills'), 'shared');

  const aboutOne = (name: string, description: string): CliCommand =>
    skills
      .command(name)
      .description(description)
      .argument('<id>', "the skill's id, or its first four characters or more")
      .option('--repo <repo>', repoHelp)
      .option('--json', 'print JSON')
      .examples({ [`skills ${name} 3f9a --repo github.com/acme/shop`]: 'By the start of its id' });

  aboutOne('explain', "Show a skill's evidence, where it is served, and who received it.").runs(
    () => import('./skills'),
    'explain',
  );
  for (const [decision, description] of decisions) {
    const command = aboutOne(decision, description);
    if (decision !== 'pin' && decision !== 'unpin') {
      const help = 'decide about a shared skill, for all repositories in this environment';
      command.addOption(new Option('--environment <environment>', help).conflicts('repo'));
    }
    command.action(async (id: string, options: DecisionOptions) =>
      (await import('./skills')).decide(id, decision, options),
    );
  }
}
