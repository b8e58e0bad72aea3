import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSignInCode, signInPath } from '@economizer/contracts/api/dashboard';
import { claude } from '../agents/claude-code/driver';
import { newWorld, type World } from '../agents/suite/world';
import { type Browser, startBrowser, visit } from '../harness/browser';
import { projectRoot } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { type Service, startService } from '../harness/service';
import { until } from '../harness/until';

/** Builds a copy of the project that differs by the toy lever's folder and its registration. Gives its command. */
function buildWithToyLever() {
  const root = scratchFolder();
  for (const each of ['apps', 'libs', 'scripts', 'package.json', 'tsconfig.json', 'nest-cli.json'])
    cpSync(join(projectRoot, each), join(root, each), { recursive: true });
  symlinkSync(join(projectRoot, 'node_modules'), join(root, 'node_modules'));
  cpSync(join(__dirname, 'fixtures/output-cap'), join(root, 'libs/levers/src/output-cap'), { recursive: true });
  const registry = join(root, 'libs/levers/src/registry.ts');
  const registered = readFileSync(registry, 'utf8').replace('\n];', '\n  outputCap,\n];');
  writeFileSync(registry, `import { outputCap } from './output-cap/lever';\n${registered}`);
  execFileSync('npm', ['run', '-s', 'build'], { cwd: root });
  return join(root, 'dist/economizer.js');
}

describeWith(['chromium'], 'a lever that is added by one folder and its registration', () => {
  let cli: string, service: Service, world: World, browser: Browser;
  const economizer = async (...args: string[]) => (await world.start(process.execPath, [cli, ...args])).stdout;
  const json = async (...args: string[]) => JSON.parse(await economizer(...args, '--json'));
  const run = () => economizer('run', '--', claude.program, ...claude.headless('Mend it.'));

  beforeAll(async () => {
    cli = buildWithToyLever();
    [service, browser] = await Promise.all([startService('embedded', { cli }), startBrowser()]);
    world = await newWorld(claude, service);
    world.play();
    await economizer('config', 'set', 'ledger.controlShare', '0');
    await run();
    await until('its value is learned', async () => (await json('policy')).values['output-cap']);
    await run();
    await until('both tasks are booked', async () => (await json('savings')).tasks === 2);
  }, 240_000);
  afterAll(() => Promise.all([world?.stop(), service?.stop(), browser?.stop()]));

  it("is learned, served, and reaches a real agent's request", async () => {
    expect(await json('policy')).toMatchObject({ levers: { 'output-cap': 'on' }, values: { 'output-cap': '4000' } });
    expect(world.requests().map(({ body }) => body.max_tokens === 4000)).toEqual([false, true]);
  });

  it('is credited in the ledger and in replay, with the same dollars for the same tokens', async () => {
    const { computed } = await json('savings');
    expect(computed.byLever['output-cap']).toBeGreaterThan(0);
    expect(computed.netUsd).toBeCloseTo(computed.byLever['output-cap'], 9);
    // The ledger doubles the second task's output, and replay, which takes it as recorded without us, halves it.
    expect((await json('replay')).savedUsd['output-cap']).toBeCloseTo(computed.byLever['output-cap'] / 2, 9);
  });

  it('is shown by the command line', async () => {
    expect(await economizer('policy')).toMatch(/output-cap +on +cut-off answers +4000 tokens/);
    expect(await economizer('savings')).toMatch(/output cap +\$/);
    expect(await economizer('replay')).toMatch(/Output cap +\$/);
    expect(await economizer('config', 'output-cap')).toMatch(/output-cap\.value +learned/);
    expect(await economizer('trial', 'start', '--help')).toContain('Limit how much the model writes.');
  });

  it('is shown by the dashboard', async () => {
    const page = await browser.newPage();
    await visit(page, service.url + signInPath((await service.api.call(createSignInCode, {})).code));

    await visit(page, `/repository?repo=${world.repo}`);
    await page.getByRole('group', { name: 'Output cap' }).getByText('4000 tokens').waitFor();
    await visit(page, `/repository/policy?repo=${world.repo}`);
    await page.getByRole('row', { name: /Output cap.*on.*4000 tokens/ }).waitFor();
    expect(browser.faults).toEqual([]);
  });
});
