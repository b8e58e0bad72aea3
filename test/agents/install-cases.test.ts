// What `install` and `uninstall` do to files, for each agent. No agent is started.
import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { agents } from '@economizer/adapter/agents/registry';
import { attempt, writeWhole } from '@economizer/adapter/files';
import { economizer } from '../harness/cli';
import { freePort } from '../../scripts/cluster/daemon';
import { scratchFolder } from '../harness/scratch';
import { filesBelow } from './suite/world';

function machine(agent: string) {
  const [home, own] = [scratchFolder(), scratchFolder()];
  const run = async (command: string, env = {}, ...args: string[]) => {
    const { code, stdout, stderr } = await economizer([command, agent, ...args], {
      env: { HOME: home, ECONOMIZER_HOME: own, PATH: '', ...env },
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  };
  return { home, own, run };
}

describe.each(agents)('$name', ({ name, profileVariable }) => {
  it('is installed and uninstalled in each profile by itself', async () => {
    const { home, own, run } = machine(name);
    const [work, personal] = ['work', 'personal'].map((folder) => ({ [profileVariable!]: join(home, folder) }));
    const profiles = () => [...new Set(Object.keys(filesBelow(home)).map((file) => file.split('/')[0]))].sort();
    await run('install', work, '--launcher');
    await run('install', personal, '--launcher');
    expect(profiles()).toEqual(['personal', 'work']);
    expect(await run('uninstall', personal)).toContain(`still installed with ${profileVariable}=${home}/work`);
    expect([profiles(), existsSync(join(own, 'bin'))]).toEqual([['work'], true]);
  });

  it("replaces and removes what another machine's copy wrote, with no record of it", async () => {
    const { home, own, run } = machine(name);
    await run('install');
    const installed = filesBelow(home);
    for (const command of ['install', 'uninstall']) {
      rmSync(own, { recursive: true });
      for (const [file, text] of Object.entries(installed))
        writeFileSync(join(home, file), text.replaceAll(process.execPath, '/opt/other/node'), 'latin1');
      await run(command);
      const left = Object.values(filesBelow(home)).filter((text) => !/^(\{\s*\})?\s*$/.test(text));
      expect(left).toEqual(command === 'install' ? Object.values(installed) : []);
    }
  });
});

it('has doctor check each profile in its own folder', async () => {
  const { home, own, run } = machine('pi');
  await run('install', { PI_CODING_AGENT_DIR: join(home, 'work') });
  await run('install');
  const env = {
    HOME: home,
    ECONOMIZER_HOME: own,
    PATH: '',
    PI_CODING_AGENT_DIR: join(home, 'third'),
    ECONOMIZER_URL: `http://127.0.0.1:${await freePort()}`,
  };
  const { stdout } = await economizer(['doctor'], { env });
  expect(stdout.match(/pi's installation .*/g)!.sort()).toEqual([
    "pi's installation for this user is in place.",
    `pi's installation for this user with PI_CODING_AGENT_DIR=${home}/work is in place.`,
  ]);
});

it.each([
  ['gemini', '.gemini/settings.json'],
  ['gemini', '.gemini'],
  ['codex', '.codex/config.toml'],
  ['copilot', '.copilot/hooks/economizer.json'],
])('for %s keeps the link %s, whose target is not there yet', async (agent, path) => {
  const { home, run } = machine(agent);
  const [link, target] = [join(home, path), join(home, 'dotfiles/target')];
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(target, link);
  await run('install');
  expect(existsSync(target)).toBe(true);
  await run('uninstall');
  expect([readlinkSync(link), existsSync(dirname(target))]).toEqual([target, false]);
});

it.each([
  ['gemini', '.gemini/settings.json', '{}\n'],
  ['codex', '.codex/config.toml', 'a = 1\n'],
])('for %s keeps the owner, mode and other names of %s', async (agent, path, text) => {
  const { home, run } = machine(agent);
  const [file, twin] = [join(home, path), join(home, 'twin')];
  writeWhole(file, text);
  chmodSync(file, 0o660);
  linkSync(file, twin);
  // Only root can give a file away, and not within a user namespace.
  attempt(() => chownSync(file, 1234, 1234));
  const identity = () => (({ uid, gid, mode, ino }) => ({ uid, gid, mode, ino }))(statSync(file));
  const before = identity();
  await run('install');
  expect([identity(), readFileSync(twin, 'utf8')]).toEqual([before, expect.stringContaining('economizer')]);
  await run('uninstall');
  expect([identity(), readFileSync(file, 'utf8')]).toEqual([before, text]);
});

it("leaves a Codex server of the user's that has our name", async () => {
  const { home, run } = machine('codex');
  const text = '[mcp_servers.economizer]\ncommand = "mine"\n';
  writeWhole(join(home, '.codex/config.toml'), text);
  await expect(run('install')).rejects.toThrow('has its own');
  expect(await run('uninstall')).toContain('Nothing is installed');
  expect(filesBelow(home)).toEqual({ '.codex/config.toml': text });
});
