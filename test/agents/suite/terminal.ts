import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { shellWord } from '@economizer/format/shell';
import { until } from '../../harness/until';
import type { World } from './world';

/** Runs a command in a pseudo-terminal, by way of the system's `script`. */
export function inTerminal(world: World, command: string[], env: Record<string, string> = {}) {
  const line = `stty cols 160 rows 50; exec ${[...world.machine.prefix, ...command].map(shellWord).join(' ')}`;
  const args = process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qefc', line, '/dev/null'];
  const child = spawn('script', args, { cwd: world.folder, env: { ...world.env, TERM: 'xterm-256color', ...env } });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (output += chunk));
  child.stdin.on('error', () => undefined);
  // Programs move the cursor where a person sees spaces.
  const squeezed = (text: string) => stripVTControlCharacters(text).replace(/\s+/g, '');

  const terminal = {
    press: (keys: string) => void child.stdin.write(keys),
    /** Waits for text that has appeared since `from`. */
    shows: (text: string, from = 0) =>
      until(`the terminal shows "${text}"`, () => squeezed(output.slice(from)).includes(squeezed(text))).catch(
        (error) => {
          throw new Error(`${error.message}\n${stripVTControlCharacters(output).slice(-2000)}`);
        },
      ),
    /** Enter goes by itself, once the text is shown: together they would count as a paste. */
    async submit(text: string, enter = '\r') {
      const from = output.length;
      terminal.press(text);
      await terminal.shows(text, from);
      terminal.press(enter);
    },
    exited: () => closed.then(() => child.exitCode),
    stop: () => (child.kill(), closed),
  };
  return terminal;
}
