#!/usr/bin/env node
import { createRequire } from 'node:module';

// `run` stands between a user and their agent, so it has a bundle of its own that loads next to nothing.
createRequire(__filename)(process.argv[2] === 'run' ? '#dist/run.js' : '#dist/cli.js');
