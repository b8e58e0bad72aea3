import type { Command } from 'commander';
import type { JsonOption } from '../terminal/report';
import { examples } from '../terminal/text';
import type { TokenOptions } from './token';

export function registerToken(program: Command): void {
  const token = program.command('token').description('Create, list and revoke access tokens.');
  token
    .command('list', { isDefault: true })
    .description('List the valid tokens (the default).')
    .option('--json', 'print JSON')
    .action(async (options: JsonOption) => (await import('./token')).list(options));
  token
    .command('create')
    .description('Create a token, and print its secret to standard output, this once.')
    .option('--actor <name>', 'a pseudonym for the person or fleet (default: a random one)')
    .option('--role <role...>', 'adapter, viewer or admin (default: adapter)')
    .option('--repo <pattern...>', 'the repositories it covers (default: all)')
    .option('--team <name>', 'the team that its costs are booked to')
    .option('--trusted', "let a skill rest on this actor's traces alone, as for a CI fleet")
    .option('--days <number>', 'until it expires (default: 90)')
    .option('--json', 'print JSON')
    .action(async (options: TokenOptions) => (await import('./token')).create(options));
  token
    .command('revoke <id>')
    .description('Revoke a token at once.')
    .option('--json', 'print JSON')
    .action(async (id: string, options: JsonOption) => (await import('./token')).revoke(id, options));
  token.addHelpText(
    'afterAll',
    examples(
      ["token create --actor ci --trusted --repo 'github.com/acme/*'", 'For a CI fleet'],
      ['token create --role adapter viewer --team payments', 'For a developer'],
      ['token revoke 5c1e0b7a9d42', 'By its id from `token list`'],
    ),
  );
}
