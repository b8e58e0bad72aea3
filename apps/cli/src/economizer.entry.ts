#!/usr/bin/env node
import { createRequire } from 'node:module';

const command = process.argv[2];

// Adapters depend on Unix sockets, signals and a POSIX shell.
if (process.platform === 'win32' && (command === 'run' || command === 'install')) {
  process.stderr.write(
    `economizer ${command} needs Linux or macOS. On Windows, use it inside WSL, or send the agent's own telemetry (docs/telemetry.md).\n`,
  );
  process.exit(1);
}

// `run` stands between a user and their agent, so it has a bundle of its own that loads next to nothing.
createRequire(__filename)(command === 'run' ? '#dist/run.js' : '#dist/cli.js');
