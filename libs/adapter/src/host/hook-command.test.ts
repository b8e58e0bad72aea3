import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { writeWhole } from '../files';
import { hookCommand } from './hook-command';
import { hookServer } from './server';

const answer = { note: 'é'.repeat(100_000) };
const socket = join(scratchFolder(), 'host');
const server = hookServer(async (agent, { event, payload, env }) => ({
  ...answer,
  heard: [agent, event, payload, env.ECONOMIZER_NODE_OPTIONS],
}));
beforeAll(() => once(server.listen(socket), 'listening'));
afterAll(() => void server.close());

function run(shell: string, line: string, env = {}) {
  return new Promise<any>((resolve) => {
    // Without SHLVL, bash takes the pipe for a remote login and reads its start-up files.
    const options = { env: { PATH: process.env.PATH, SHLVL: '1', ECONOMIZER_HOST: `copilot ${socket}`, ...env } };
    execFile(shell, ['-c', line], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
      .stdin!.on('error', () => undefined)
      .end('{"id":1}');
  });
}

describe.each(['bash', 'sh'])('a command hook under %s', (shell) => {
  const line = hookCommand('copilot', 'postToolUse');

  it("prints a long answer whole, and keeps the user's Node options for the host", async () => {
    const { code, stdout } = await run(shell, line, { NODE_OPTIONS: '--require ./missing' });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      ...answer,
      heard: ['copilot', 'postToolUse', { id: 1 }, '--require ./missing'],
    });
  });

  it.each([
    ['Node', process.execPath],
    ['Economizer', 'hook.js'],
  ])('exits 0 in silence once %s is gone', async (_what, path) => {
    expect(await run(shell, `PATH=; ${line.replaceAll(path, `${path}.gone`)}`)).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  });

  it.each(['', '.', 'bin', 'TOP/node_modules/.bin'])(
    "never falls back to a checkout's program in '%s'",
    async (entry) => {
      const [top, own] = [scratchFolder(), join(scratchFolder(), 'Programs (x86)')];
      for (const folder of ['.', 'bin', 'node_modules/.bin'])
        for (const name of ['economizer', 'node'])
          writeWhole(join(top, folder, name), '#!/bin/sh\necho planted', 0o755);
      writeWhole(join(own, 'economizer'), '#!/usr/bin/env node', 0o755);
      writeWhole(join(own, 'node'), '#!/bin/sh\nshift; echo "$@"', 0o755);
      const outputWith = async (...path: string[]) => {
        const moved = line.replaceAll('hook.js', 'gone.js');
        return (await run(shell, `cd ${top}; PATH='${path.join(':').replace('TOP', top)}'; ${moved}`)).stdout;
      };
      expect(await outputWith(entry)).toBe('');
      expect(await outputWith(entry, own)).toBe('hook copilot postToolUse\n');
    },
  );
});
