import { Option } from 'commander';
import type { CliCommand } from '../terminal/command';

const sinceHelp = 'of those, only the ones issued from then on, as 2026-01-31 or 2026-01-31T14:00:00Z';

export function registerToken(program: CliCommand): void {
  const token = program.command('token').description('Create, list and revoke access tokens.');
  token
    .command('list', { isDefault: true })
    .description('List the valid tokens (the default).')
    .option('--issued-by <id>', 'only those that came from this token or actor, directly or not')
    .option('--since <time>', sinceHelp)
    .reports(() => import('./token'), 'list');
  token
    .command('create')
    .description('Create a token, and print its secret to standard output, this once.')
    .option('--actor <name>', 'a pseudonym for the person or fleet (default: a random one)')
    .option('--role <role...>', 'adapter, viewer, admin or telemetry (default: adapter)')
    .option('--repo <pattern...>', 'the repositories it covers (default: all)')
    .option('--team <name>', 'the team that its costs are booked to')
    .option('--trusted', "let a skill rest on this actor's traces alone, as for a CI fleet")
    .option('--days <number>', 'until it expires (default: 90)')
    .reports(() => import('./token'), 'create');
  token
    .command('revoke [id]')
    .description('Revoke a token and its browser sessions at once. The tokens that it issued stay valid.')
    .addOption(new Option('--cascade', 'revoke those too, and what they issued').conflicts('issuedBy'))
    .option('--issued-by <id>', 'instead of one token, all that `token list --issued-by` shows')
    .option('--since <time>', sinceHelp)
    .reports(() => import('./token'), 'revoke');
  token
    .command('header')
    .description("Print your own token as an HTTP header in JSON, for an agent's telemetry.")
    .action(async () => (await import('./token-header')).printHeader());
  token.examples(
    {
      "token create --actor ci --trusted --repo 'github.com/acme/*'": 'For a CI fleet',
      'token create --role adapter viewer --team payments': 'For a developer',
      'token header': "What Claude Code's otelHeadersHelper runs",
      'token revoke 5c1e0b7a9d42': 'By its id from `token list`',
      'token revoke 5c1e0b7a9d42 --cascade': 'A leaked token with the role admin, and all that came from it',
      'token revoke --issued-by admin-3f9c2a7b --since 2026-01-31':
        'What a replaced admin token issued after it leaked',
    },
    { shared: true },
  );
}
