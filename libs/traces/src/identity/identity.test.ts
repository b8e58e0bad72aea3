import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/harness/scratch';
import { liveEnvironment, recordedEnvironment } from './environment';
import { repositoryOf } from './repository';

function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.test'];
  execFileSync('git', [...identity, ...args], { cwd, env: { PATH: process.env.PATH, HOME: cwd }, stdio: 'ignore' });
}

function clone(remotes: Record<string, string> = {}) {
  const folder = join(scratchFolder(), 'mön shop');
  mkdirSync(join(folder, 'src'), { recursive: true });
  git(folder, 'init');
  git(folder, 'commit', '--allow-empty', '-m', 'Start');
  for (const [name, url] of Object.entries(remotes)) git(folder, 'remote', 'add', name, url);
  return folder;
}

it.each([
  'git@github.com:Acme/Shop.git',
  'https://ann:hunter2@github.com/acme/shop',
  'ssh://git@github.com:22/acme/shop.git/',
])('keys a clone of %s by its remote', (origin) => {
  const root = clone({ fork: 'git@github.com:ann/shop.git', origin });
  expect(repositoryOf(join(root, 'src'))).toEqual({ key: 'github.com/acme/shop', root });
});

it.each([
  [{ upstream: 'git@github.com:acme/shop.git' }, /^github.com\/acme\/shop$/],
  [{}, /^local\/mön-shop-[\da-f]{8}$/],
])('gives worktrees, local clones and links the key of their clone, with remotes %j', (remotes, key) => {
  const root = clone(remotes);
  const [worktree, copy, link] = ['work tree', 'copy', 'link'].map((name) => join(scratchFolder(), name)) as string[];
  git(root, 'worktree', 'add', '--detach', worktree!);
  git(root, 'clone', root, copy!);
  symlinkSync(root, link!);
  expect(repositoryOf(root).key).toMatch(key);
  for (const folder of [worktree!, copy!, link!])
    expect(repositoryOf(folder)).toEqual({ key: repositoryOf(root).key, root: folder });
});

it('keeps apart folders of one name without git, also when they are gone, and names no user', () => {
  const keys = ['/gone/a/shop', '/gone/b/shop', '/home/ann'].map((folder) => repositoryOf(folder).key);
  expect(keys.map((key) => key.slice(0, -9))).toEqual(['local/shop', 'local/shop', 'local/home']);
  expect(keys[0]).not.toBe(keys[1]);
});

it('fingerprints the toolchain, and not the host', () => {
  const [one, two, bare] = [scratchFolder(), scratchFolder(), scratchFolder()];
  for (const folder of [one, two]) writeFileSync(join(folder, 'rg'), '');
  expect(liveEnvironment({ PATH: one, HOSTNAME: 'a' })).toBe(liveEnvironment({ PATH: two, HOSTNAME: 'b' }));
  expect(liveEnvironment({ PATH: one })).not.toBe(liveEnvironment({ PATH: bare }));
});

it('takes the images of one family for one environment', () => {
  const of = (image: string) => recordedEnvironment({ image });
  expect(of('example.test/eval.shop-12:latest')).toBe(of('example.test/eval.shop-345:v2'));
  expect(of('example.test/eval.shop-12')).not.toBe(of('example.test/eval.blog-12'));
  expect(recordedEnvironment({})).toBeUndefined();
});
