import type { CliCommand } from '../terminal/command';
import type { JsonOption } from '../terminal/report';

export function registerLogin(program: CliCommand): void {
  program
    .command('login [url]')
    .description("Sign in to your organisation's server through its provider. The browser may be on another machine.")
    .option('--json', 'print JSON')
    .examples({
      'login https://economizer.example.com': 'The first time',
      login: 'Again, when the token has expired',
    })
    .action(async (url: string | undefined, options: JsonOption) => (await import('./login')).login(url, options));
  program
    .command('logout')
    .description('Revoke the token from `login`, and remove it from this machine.')
    .option('--json', 'print JSON')
    .examples({ logout: 'Before you hand the machine on' })
    .action(async (options: JsonOption) => (await import('./login')).logout(options));
  program
    .command('person <name>')
    .description("For admins: find a person's actor by email address, user name or the provider's subject.")
    .option('--revoke', 'revoke all their tokens')
    .option('--json', 'print JSON')
    .examples({
      'person someone@example.com': 'Their actor, for `data erase --actor`',
      'person someone@example.com --revoke': 'When they leave, or lose a laptop',
    })
    .action(async (name: string, options: JsonOption & { revoke?: boolean }) =>
      (await import('./person')).person(name, options),
    );
}
