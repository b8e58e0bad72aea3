#!/usr/bin/env node
import { createRequire } from 'node:module';

const command = process.argv[2] ?? '';

// Adapters depend on Unix sockets, signals and a POSIX shell.
if (process.platform === 'win32' && (command === 'run' || command === 'install')) {
  process.stderr.write(
    `economizer ${command} needs Linux or macOS. On Windows, use it inside WSL, or send the agent's own telemetry (docs/telemetry.md).\n`,
  );
  process.exit(1);
}

// An agent waits for these, so each has a bundle of its own that loads next to nothing. Installed files call the last two.
const hasOwnBundle = ['run', 'hook', 'codex-relay'].includes(command);
createRequire(__filename)(`#dist/${hasOwnBundle ? command : 'cli'}.js`);
