import { createRequire } from 'node:module';
import { run } from '@economizer/adapter/run/run';
import { readRunArguments } from './agents/run-arguments';
import { printable } from './terminal/text';

const say = (message: string): void => void process.stderr.write(`economizer: ${printable(message)}\n`);
const request = readRunArguments(process.argv.slice(3));

if (!request) createRequire(__filename)('#dist/cli.js');
else {
  run({ ...request, say }).then(
    ({ code, signal }) => {
      // Dying of the agent's signal tells the caller what the agent's own death would have. It comes last, since
      // earlier listeners remove the run's files.
      if (signal) process.on('exit', () => process.kill(process.pid, signal));
      process.exit(code);
    },
    (error: unknown) => {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      say(isMissing ? `${request.program} was not found. Install it, or give its path.` : (error as Error).message);
      process.exit(isMissing ? 127 : 126);
    },
  );
}
