import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { callEventSchema } from '@economizer/contracts/trace';
import { captureCall, type RawCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import { scratchFolder } from './scratch';

export const root = '/home/ann/My Projects/café';
export const capture = (call: Partial<RawCall>, workspace = new Workspace(root)) =>
  callEventSchema.parse(captureCall({ tool: 'Bash', input: {}, output: '', ...call }, workspace));
export const shell = (command: string, output = '', exitCode = 1) => capture({ input: { command }, output, exitCode });
export const sent = (event: unknown) => JSON.stringify(event);

/** A real checkout that tracks these files. */
export function checkoutWith(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  for (const args of ['init -q', 'add .'])
    execFileSync('git', args.split(' '), { cwd: folder, env: { PATH: process.env.PATH } });
  return folder;
}
