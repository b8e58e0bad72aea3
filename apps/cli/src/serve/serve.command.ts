import type { CliCommand } from '../terminal/command';

export function registerServe(program: CliCommand): void {
  program
    .command('serve')
    .description('Run the service in one process: embedded, unless the three server URLs are set.')
    .option('--port <number>', 'the port to listen on (default: 7420)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--data <folder>', 'where its data and admin token are kept (default: ~/.economizer/data)')
    .examples({
      serve: 'For this machine',
      'serve --host 0.0.0.0 --data /srv/economizer': 'For a team, behind a TLS proxy',
    })
    .runs(() => import('./serve'), 'serve');
}
