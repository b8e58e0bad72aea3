import type { CliCommand } from '../terminal/command';

export function registerLogin(program: CliCommand): void {
  program
    .command('login [url]')
    .description("Sign in to your organisation's server through its provider. The browser may be on another machine.")
    .examples({
      'login https://economizer.example.com': 'The first time',
      login: 'Again, when the token has expired',
    })
    .reports(() => import('./login'), 'login');
  program
    .command('logout')
    .description('Revoke the token from `login`, and remove it from this machine.')
    .examples({ logout: 'Before you hand the machine on' })
    .reports(() => import('./login'), 'logout');
  program
    .command('person <name>')
    .description("For admins: find a person's actor by email address, user name or the provider's subject.")
    .option('--revoke', 'revoke all their tokens')
    .examples({
      'person someone@example.com': 'Their actor, for `data erase --actor`',
      'person someone@example.com --revoke': 'When they leave, or lose a laptop',
    })
    .reports(() => import('./person'), 'person');
}
