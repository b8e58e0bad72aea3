import { Command } from 'commander';
import { description, version } from '../../../package.json';
import { registerMinify } from './minify/minify.command';
import { exitWith } from './terminal/failure';

const program = new Command('economizer').description(description).version(version).showHelpAfterError('(see --help)');

// A command file imports its work only when it runs, so that every command starts quickly.
for (const register of [registerMinify]) register(program);

// A reader that closes the pipe early, as `head` does, has all it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? process.exit() : exitWith(error),
);
program.parseAsync().catch(exitWith);
