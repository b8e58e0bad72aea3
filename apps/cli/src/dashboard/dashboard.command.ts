import type { CliCommand } from '../terminal/command';

export function registerDashboard(program: CliCommand): void {
  program
    .command('dashboard')
    .description('Open the dashboard. An admin gets a link that signs the browser in.')
    .option('--no-open', 'only print the link')
    .examples({
      dashboard: 'In your browser',
      'dashboard --no-open': 'A link to paste',
    })
    .runs(() => import('./dashboard'), 'dashboard');
}
