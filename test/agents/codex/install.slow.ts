import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { askCodex } from '@economizer/adapter/agents/codex/app-server';
import { economizer } from '../../harness/cli';
import { until } from '../../harness/until';
import { failing, timesIn } from '../suite/behaviours';
import { behavesWhenInstalled, expectTwoPrompts } from '../suite/installs';
import { useStage } from '../suite/stage';
import { expectOnlyThePersonTold } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { filesBelow } from '../suite/world';
import { approveHooks, codex, permissions } from './driver';

describe('Codex through install', () => {
  const stage = useStage(codex);
  behavesWhenInstalled({ ...codex, setUp: approveHooks }, stage, { masks: false });

  it('in a terminal, asks the person to approve the hooks; then gets its skill, is redirected, and tells the person', async () => {
    const world = await stage.world();
    const policy = await stage.teach(world, 'interactive');
    appendFileSync(
      join(world.home, '.codex/config.toml'),
      `\n[projects.${JSON.stringify(world.folder)}]\ntrust_level = "trusted"\n`,
    );
    await world.economizer('install', 'codex', '--here');
    const loop = Array(12).fill({ calls: [codex.shell(failing)] });
    world.play([...loop, { text: 'I give up.' }, { text: 'The lexer is fine.' }]);

    const terminal = inTerminal(world, ['codex', '--no-alt-screen', ...permissions, 'Mend the parser.']);
    // Codex redraws only the letters that change, so typed text cannot be waited for. A marked paste needs no wait.
    const submit = (text: string) => terminal.press(`\x1b[200~${text}\x1b[201~\r`);
    try {
      await terminal.shows('Trust all and continue');
      // The dialog drops the keys of its first moments.
      const choosing = setInterval(() => terminal.press('2'), 200);
      await terminal.shows('› 2.').finally(() => clearInterval(choosing));
      terminal.press('\r');
      await terminal.shows('Economizer: applied 1 skill, loop guard.');
      await terminal.shows('the agent seems stuck');
      await until('the first task arrives while the session is open', () => world.line.tasks()[0]?.end);
      submit('Now the lexer.');
      await until('the second task arrives', () => world.line.tasks()[1]?.end);
      submit('/exit');
      expect(await terminal.exited()).toBe(0);
    } finally {
      await terminal.stop();
    }

    expectOnlyThePersonTold(world);
    await expectTwoPrompts(world, policy, world.requests().at(-1)!);
  });

  it('has doctor find unapproved hooks; masks with the launcher; does nothing under ECONOMIZER_DISABLE', async () => {
    const world = await stage.world();
    await stage.teach(world);
    await world.economizer('install', 'codex', '--launcher');
    // With the other agents on PATH, it would start each of them too.
    const bin = join(world.top, 'bin');
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, 'node'));
    symlinkSync(join(__dirname, '../node_modules/.bin/codex'), join(bin, 'codex'));
    const doctor = async () => (await economizer(['doctor'], { env: { ...world.env, PATH: bin } })).stdout;
    expect(await doctor()).toMatch(/Codex skips 7 of the hooks[^]*approve them/);
    await approveHooks(world);
    expect(await doctor()).toContain("Codex's installation for this user is in place.");

    const PATH = join(world.env.ECONOMIZER_HOME, 'bin') + delimiter + world.env.PATH;
    for (const ECONOMIZER_DISABLE of ['', '1']) {
      expect(await world.alone(codex.headless('Mend it.'), { env: { PATH, ECONOMIZER_DISABLE } })).toMatchObject({
        code: 0,
        stdout: 'Done.\n',
      });
    }
    const seen = world
      .requests()
      .map(({ tools, text }) => [tools.includes('web__run'), timesIn(text, 'Facts observed')]);
    expect([...seen, world.line.tasks().length]).toEqual([[false, 1], [true, 0], 1]);
  });

  it.each(['uninstall', 'install'])(
    "leaves the user's own hooks running, approved or off as they were, on %s",
    async (command) => {
      const world = await stage.world();
      const [file, ran] = [join(world.home, '.codex/hooks.json'), join(world.top, 'ran')];
      const mine = (word: string) => ({ type: 'command', command: `echo ${word} >> '${ran}'` });
      const change = (edit: (groups: any[]) => void) => {
        const settings = JSON.parse(readFileSync(file, 'utf8'));
        edit(settings.hooks.UserPromptSubmit);
        writeFileSync(file, JSON.stringify(settings, null, 2));
      };
      const ask = (method: string, params: object) => askCodex({ env: world.env, cwd: world.folder }, method, params);
      const listed = async () => ((await ask('hooks/list', { cwds: [world.folder] })) as any).data[0].hooks as any[];
      const trust = async () =>
        (await listed()).map(
          ({ command, trustStatus }) => `${/^echo (\w+)/.exec(command)?.[1] ?? 'ours'} ${trustStatus}`,
        );

      await world.economizer('install', 'codex');
      change((groups) => {
        groups[0].hooks.push(mine('beside'));
        groups.push({ hooks: [mine('off')] }, { hooks: [mine('behind')] });
      });
      await approveHooks(world);
      const value = {
        [(await listed()).find(({ command }) => command?.startsWith('echo off')).key]: { enabled: false },
      };
      await ask('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
      change((groups) => groups.push({ hooks: [mine('unapproved')] }));
      const theirs = ['beside trusted', 'off trusted', 'behind trusted', 'unapproved untrusted'];

      expect(await world.economizer(command, 'codex')).toMatchObject({ code: 0 });
      expect((await trust()).filter((each) => each !== 'ours trusted')).toEqual(theirs);
      await world.alone(codex.headless('Mend it.'));
      expect(readFileSync(ran, 'utf8').trim().split('\n').sort()).toEqual(['behind', 'beside']);
    },
  );

  it('leaves only the approvals after uninstall, and refuses settings that its server would break', async () => {
    const world = await stage.world();
    const file = join(world.home, '.codex/config.toml');
    const before = readFileSync(file, 'utf8');
    await codex.setUp!(world);
    await world.economizer('install', 'codex');
    await world.economizer('uninstall', 'codex');
    expect(
      readFileSync(file, 'utf8')
        .replace(/^\[hooks\.state.*|^trusted_hash.*/gm, '')
        .trim(),
    ).toBe(before.trim());
    expect(Object.keys(filesBelow(world.home))).not.toContain('.codex/hooks.json');

    writeFileSync(file, 'mcp_servers = { mine = { command = "mine" } }\n');
    expect(await world.economizer('install', 'codex')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('inline'),
    });
    expect(readFileSync(file, 'utf8')).not.toContain('economizer');
  });
});
