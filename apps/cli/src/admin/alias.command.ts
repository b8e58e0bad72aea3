import type { CliCommand } from '../terminal/command';
import type { JsonOption } from '../terminal/report';

export function registerAlias(program: CliCommand): void {
  const alias = program.command('alias').description('Count two names of a repository as one.').examples({
    'alias add github.com/acme/old github.com/acme/shop': 'After a rename',
    alias: 'List the aliases',
  });
  const command = (usage: string, description: string, isDefault = false): CliCommand =>
    alias.command(usage, { isDefault }).description(description).option('--json', 'print JSON');

  command('list', 'List the aliases.', true).action(async (options: JsonOption) =>
    (await import('./alias')).list(options),
  );
  command('add <old> <new>', 'Make the old key stand for the new one, and move its history there for good.').action(
    async (repo: string, to: string, options: JsonOption) => (await import('./alias')).add({ repo, to }, options),
  );
  command('remove <old>', 'Let a key stand for itself again. The history that was moved stays.').action(
    async (repo: string, options: JsonOption) => (await import('./alias')).remove(repo, options),
  );
}
