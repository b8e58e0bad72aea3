import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claude } from '../agents/claude-code/driver';
import { useStage } from '../agents/suite/stage';
import { filesBelow } from '../agents/suite/world';
import { buildAdapter } from './adapter-package';
import { expectHooksToSurvive } from './upgrade';

describe('the adapter package', () => {
  const stage = useStage(claude);
  let folder: string;
  beforeAll(() => void (folder = buildAdapter()));

  it('takes at most 15 MB, and has no dependency and no native code', () => {
    expect(parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' })) * 1024).toBeLessThan(15e6);
    const files = filesBelow(folder);
    expect(Object.keys(JSON.parse(files['package.json'])).filter((key) => /dependencies|scripts/i.test(key))).toEqual(
      [],
    );
    expect(Object.keys(files).filter((name) => !/(\.(m?js|wasm|d\.ts|json|md)|LICENSE)$/.test(name))).toEqual([]);
  });

  it("leaves zod out of what runs beside an agent, since loading it would add 30 ms to the agent's start", () => {
    for (const file of ['run.js', 'hook.js', 'daemon.js'])
      expect(readFileSync(join(folder, 'dist', file), 'utf8')).not.toMatch(/require\("[^"]*zod/);
  });

  it('can load each library that it carries', () => {
    const libraries = readdirSync(join(folder, 'dist/vendor')).filter((name) => name.endsWith('.js'));
    const script = `console.log(${JSON.stringify(libraries)}.filter((name) => Object.keys(require('./' + name)).length).length)`;
    const loaded = execFileSync(process.execPath, ['-e', script], { cwd: join(folder, 'dist/vendor'), env: {} });
    expect(Number(loaded)).toBe(libraries.length);
  });

  it("says where to get the commands that it leaves out, and has the server's reports", async () => {
    const world = await stage.world();
    const economizer = (...args: string[]) => world.start(join(folder, 'dist/economizer.js'), args, { input: '' });
    const leftOut = [['serve'], ['demo'], ['import'], ['replay'], ['minify', '.'], ['data', 'export', 'x']];
    for (const result of await Promise.all(leftOut.map((args) => economizer(...args))))
      expect(result).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/needs the package economizer.*npm pack/),
      });
    expect(JSON.parse((await economizer('savings', '--json')).stdout).tasks).toBe(0);
  });

  it('has hooks that survive an upgrade of it and of Node', () => expectHooksToSurvive(stage, claude, folder));
});
