import type { CliCommand } from '../terminal/command';

const work = () => import('./alias');

export function registerAlias(program: CliCommand): void {
  const alias = program.command('alias').description('Count two names of a repository as one.').examples({
    'alias add github.com/acme/old github.com/acme/shop': 'After a rename',
    alias: 'List the aliases',
  });
  alias.command('list', { isDefault: true }).description('List the aliases.').reports(work, 'list');
  alias
    .command('add <old> <new>')
    .description('Make the old key stand for the new one, and move its history there for good.')
    .reports(work, 'add');
  alias
    .command('remove <old>')
    .description('Let a key stand for itself again. The history that was moved stays.')
    .reports(work, 'remove');
}
