// Both packages as a user gets them: made from what is committed, and installed outside the checkout.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { version } from '../../package.json';
import { Visitor } from '../access/visitor';
import { claude } from '../agents/claude-code/driver';
import { timesIn } from '../agents/suite/behaviours';
import { usageOf, useStage } from '../agents/suite/stage';
import { turnOn } from '../agents/suite/trials';
import { newWorld, type World } from '../agents/suite/world';
import { projectRoot } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { startProvider } from '../harness/oidc';
import { scratchFolder } from '../harness/scratch';
import { claudeTask, jsonLines } from '../harness/transcripts';
import { until } from '../harness/until';
import { sample } from '../minify/samples';
import { node24Folder, npmSettings } from './npm';

jest.setTimeout(900_000);

const ownNode = () => dirname(process.execPath);
// It must not block: the service would meanwhile close connections that this process still takes for open.
const npm = (node: string, cwd: string, ...args: string[]) =>
  promisify(execFile)('npm', ['--no-audit', '--no-fund', ...args], {
    cwd,
    env: { ...npmSettings, PATH: `${node}:${process.env.PATH}`, HOME: scratchFolder() },
  });

let clone: string | undefined;
async function tarball(name: string) {
  if (!clone) {
    execFileSync('git', ['clone', '--quiet', projectRoot, (clone = scratchFolder())]);
    await npm(ownNode(), clone, 'pack');
    await npm(ownNode(), clone, 'run', 'pack:adapter');
  }
  return join(clone, `${name}-${version}.tgz`);
}

let provider: Awaited<ReturnType<typeof startProvider>>;
beforeAll(async () => void (provider = await startProvider(`http://127.0.0.1:${await freePort()}`, { developer: {} })));
afterAll(() => provider.stop());
const stage = useStage(claude, 'embedded', () => provider.env);

function describeInstalled(name: string, source: () => string | Promise<string>, node: () => string) {
  const folder = scratchFolder();
  const command = join(folder, 'node_modules/.bin/economizer');
  const home = scratchFolder();
  const env = () => ({ PATH: `${node()}:/usr/bin:/bin`, HOME: home });
  const run = (file: string, ...args: string[]) =>
    execFileSync(file, args, { cwd: folder, env: env(), encoding: 'utf8' });
  const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
  function using(world: World) {
    world.env.PATH = `${node()}:${world.env.PATH}`;
    return (...args: string[]) => world.start(command, args);
  }

  beforeAll(async () => {
    write('package.json', '{"private": true}');
    await npm(node(), folder, 'install', await source());
  });

  it('runs an agent under its policy, reports the outcome, and shows the status', async () => {
    const world = await stage.world();
    const economizer = using(world);
    const { skills } = await stage.teach(world);
    world.play([{ calls: [claude.shell('echo one')] }]);
    const result = await economizer('run', '--verify', 'true', '--', 'claude', ...claude.headless('Mend it.'));
    expect(result).toMatchObject({ code: 0, stdout: 'Done.\n', stderr: '' });
    const [{ text, tools }] = world.requests();
    expect([timesIn(text, skills[0].text), tools.includes('Workflow')]).toEqual([1, false]);
    const [task] = world.line.tasks();
    expect([task.success, usageOf(task)]).toEqual([true, world.model.billed()]);
    expect((await economizer('status')).stdout).toContain(skills[0].text);
  });

  it('installs hooks that show a source view, and that doctor finds in place', async () => {
    const world = await stage.world();
    expect(await using(world)('install', 'claude-code')).toMatchObject({ code: 0 });
    await turnOn(stage, world, 'source-views');
    const file_path = join(world.folder, 'stock.py');
    writeFileSync(file_path, sample('.py').text);
    world.play([{ calls: [{ name: 'Read', input: { file_path } }] }]);
    await world.alone(claude.headless('Read it.'));
    expect(world.requests()[1].text).toContain('[Minified view');
    await until('the trace arrives', () => world.line.tasks()[0]?.end);

    // With the agents on the PATH, it would start each of them.
    const doctor = await world.start(command, ['doctor'], { env: { PATH: node() } });
    expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining('for this user is in place') });
  });

  it('signs a person in', async () => {
    const login = spawn(command, ['login', stage.service.url], { env: { ...env(), HOME: scratchFolder() } });
    let output = '';
    for (const stream of [login.stdout, login.stderr]) stream.on('data', (chunk) => (output += chunk));
    const link = await until('login shows its link', () => /(http\S+)\s+Paste/.exec(output)?.[1]);
    login.stdin.write(`${(await new Visitor().signIn(link, 'developer')).shown}\n`);
    expect([await once(login, 'close'), output]).toEqual([[0, null], expect.stringContaining('Signed in to')]);
  });

  /** Compiles and runs a program. */
  function outputOf(extension: string, program: string) {
    write(`use.${extension}`, program);
    const types = ['--types', 'node', '--typeRoots', join(projectRoot, 'node_modules/@types')];
    run(join(projectRoot, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', ...types, `use.${extension}`);
    return run(join(node(), 'node'), `use.${extension.replace('t', 'j')}`).trim();
  }

  it('gives a program on an SDK a typed launcher', () => {
    const launcher = outputOf(
      'mts',
      `import { launcher } from '${name}/sdk';
       // @ts-expect-error Only two agents have an SDK.
       export const wrong = () => launcher('pi');
       console.log(launcher('codex', { program: 'codex' }));`,
    );
    expect(readFileSync(launcher, 'utf8')).toContain(join(folder, 'node_modules', name, 'dist/economizer.js'));
  });

  if (name === 'economizer-adapter') {
    it('takes at most 15 MB', () => expect(parseInt(run('du', '-sk', 'node_modules')) * 1024).toBeLessThan(15e6));
    return;
  }

  it('serves, imports, takes a live task and shows the dashboard', async () => {
    const port = String(await freePort());
    const url = `http://127.0.0.1:${port}`;
    const server = new Daemon({
      name: 'serve',
      command: [command, 'serve', '--port', port],
      env: env(),
      started: /is serving at/,
    });
    await server.start();
    const world = await newWorld(claude, JSON.parse(readFileSync(join(home, '.economizer/server.json'), 'utf8')));
    try {
      write('run.jsonl', jsonLines(claudeTask('one')));
      run(command, 'import', 'run.jsonl', '--repo', 'github.com/acme/shop', '--wait');
      world.play();
      expect(await using(world)('run', '--', 'claude', ...claude.headless('Mend it.'))).toMatchObject({ code: 0 });
      await until('both tasks are booked', () => JSON.parse(run(command, 'savings', '--json')).tasks === 2);
      const page = await (await fetch(url)).text();
      const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)![1], url));
      expect(script.headers.get('content-type')).toContain('javascript');
    } finally {
      await world.stop();
      await server.stop();
    }
  });

  it('minifies', () => {
    write('sum.py', '# adds\ntotal = 1 + 2\n');
    expect(run(command, 'minify', 'sum.py', '--level', 'comments').trim()).toBe('total=1+2');
  });

  it.each(['mts', 'cts'])('gives a .%s file its typed libraries', (extension) => {
    const program = `import { openSession } from 'economizer/client';
       import { minify } from 'economizer/minify';
       // @ts-expect-error An agent's name is text.
       export const wrong = () => openSession({ agent: 1 });
       minify({ path: 'a.py', text: 'a = 1' }, { level: 'lossless' }).then(({ text }) => console.log(typeof openSession, text));`;
    expect(outputOf(extension, program)).toBe('function a=1');
  });
}

describe.each(['economizer', 'economizer-adapter'])('%s, from its tarball', (name) => {
  describe('on this Node', () => describeInstalled(name, () => tarball(name), ownNode));
  describeWith(['node24'], "on the images' Node", () => describeInstalled(name, () => tarball(name), node24Folder));
});
describe('economizer, from a git URL', () =>
  describeInstalled('economizer', () => `git+file://${projectRoot}`, ownNode));
