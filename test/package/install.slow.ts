import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment, projectRoot } from '../harness/cli';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { scratchFolder } from '../harness/scratch';
import { claudeTask, jsonLines } from '../harness/transcripts';

jest.setTimeout(900_000);

const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdio: 'pipe' });

/** What is committed, in a fresh clone. */
function packed(): string {
  const clone = scratchFolder();
  execFileSync('git', ['clone', '--quiet', projectRoot, clone]);
  npm(clone, 'pack');
  return join(
    clone,
    readdirSync(clone).find((file) => file.endsWith('.tgz'))!,
  );
}

describe.each([
  ['npm pack', packed],
  ['a git URL', () => `git+file://${projectRoot}`],
])('the package, installed from %s', (_, source) => {
  const folder = scratchFolder();
  const env = cleanEnvironment();
  const command = join(folder, 'node_modules/.bin/economizer');
  const run = (file: string, ...args: string[]) => execFileSync(file, args, { cwd: folder, env, encoding: 'utf8' });
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);

  beforeAll(() => {
    write('package.json', '{"private": true}');
    npm(folder, 'install', source());
  });

  it('serves, imports and shows the dashboard', async () => {
    const port = String(await freePort());
    const server = new Daemon({
      name: 'serve',
      command: [command, 'serve', '--port', port],
      env,
      started: /is serving at/,
    });
    await server.start();
    try {
      write('run.jsonl', jsonLines(claudeTask('one')));
      run(command, 'import', 'run.jsonl', '--repo', 'github.com/acme/shop', '--wait');
      expect(JSON.parse(run(command, 'savings', '--json')).tasks).toBe(1);
      const page = await (await fetch(`http://127.0.0.1:${port}/`)).text();
      const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)![1], `http://127.0.0.1:${port}/`));
      expect(script.headers.get('content-type')).toContain('javascript');
    } finally {
      await server.stop();
    }
  });

  it('minifies', () => {
    write('sum.py', '# adds\ntotal = 1 + 2\n');
    expect(run(command, 'minify', 'sum.py', '--level', 'comments').trim()).toBe('total=1+2');
  });

  it.each(['mts', 'cts'])('gives a .%s file its typed libraries', (extension) => {
    write(
      `use.${extension}`,
      `import { openSession } from 'economizer/client';
       import { minify } from 'economizer/minify';
       // @ts-expect-error An agent's name is text.
       export const wrong = () => openSession({ agent: 1 });
       minify({ path: 'a.py', text: 'a = 1' }, { level: 'lossless' }).then(({ text }) => console.log(typeof openSession, text));`,
    );
    const types = ['--types', 'node', '--typeRoots', join(projectRoot, 'node_modules/@types')];
    run(join(projectRoot, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', ...types, `use.${extension}`);
    expect(run(process.execPath, `use.${extension.replace('t', 'j')}`).trim()).toBe('function a=1');
  });
});
