import type { Command } from 'commander';
import { examples } from '../terminal/text';

export function registerDashboard(program: Command): void {
  program
    .command('dashboard')
    .description('Open the dashboard. An admin gets a link that signs the browser in.')
    .option('--no-open', 'only print the link')
    .addHelpText('after', examples(['dashboard', 'In your browser'], ['dashboard --no-open', 'A link to paste']))
    .action(async (options: { open: boolean }) => (await import('./dashboard')).dashboard(options));
}
