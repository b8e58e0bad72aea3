import type { CliCommand } from '../terminal/command';
import { wholeNumber } from '../terminal/options';

export function registerDemo(program: CliCommand): void {
  program
    .command('demo')
    .description('See the dashboard on a synthetic history. It needs no key, agent or download, and keeps nothing.')
    .option('--port <number>', 'the port to listen on; 0 takes any free one', '0')
    .option('--days <number>', 'the length of the history', wholeNumber(2, 365), 42)
    .option('--seed <number>', 'another seed gives another history', wholeNumber(0, 1_000_000), 1)
    .option('--no-open', 'only print the link')
    .examples({
      demo: 'Open it in your browser',
      'demo --port 8080 --no-open': 'Over ssh -L',
    })
    .runs(() => import('./demo'), 'demo');
}
