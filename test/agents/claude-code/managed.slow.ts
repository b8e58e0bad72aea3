import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cliPath } from '../../harness/cli';
import { scratchFolder } from '../../harness/scratch';
import { until } from '../../harness/until';
import { failing, redirectText, timesIn } from '../suite/behaviours';
import { expectTwoPrompts } from '../suite/installs';
import { describeManaged } from '../suite/managed';
import { eventsOf, usageOf, useStage } from '../suite/stage';
import { inTerminal } from '../suite/terminal';
import type { World } from '../suite/world';
import { claude, delegate } from './driver';
import { policies, rolledOutUnder, signInToTeam, underPolicy, welcome } from './policies';

const loop = (length: number) => Array(length).fill({ calls: [claude.shell(failing)] });
const task = claude.headless('Mend the parser.');
const install = (world: World) => world.economizer('install', 'claude-code');

/** What `doctor` has found about Claude Code, its version aside. */
async function doctorOn(world: World) {
  // Asking the other agents for their versions would take seconds.
  const bin = scratchFolder();
  symlinkSync(join(__dirname, '../node_modules/.bin/claude'), join(bin, 'claude'));
  const env = { PATH: [bin, '/usr/bin', '/bin'].join(delimiter) };
  const { findings } = JSON.parse((await world.start(process.execPath, [cliPath, 'doctor', '--json'], { env })).stdout);
  return findings.filter(({ detail }: any) => /Claude Code(?! \d)|managed setting/.test(detail));
}

describeManaged('Claude Code on a managed machine', () => {
  const stage = useStage(claude);

  /** The looping task that has just run was given one skill and one redirect, and is traced once, whole. */
  async function expectServed(world: World, skill: string, { masks, stops }: { masks: boolean; stops: boolean }) {
    const requests = world.requests();
    const last = requests.at(-1)!;
    expect([timesIn(requests[0].text, skill), timesIn(last.text, skill), timesIn(last.text, redirectText)]).toEqual([
      1, 1, 1,
    ]);
    expect(requests.findIndex(({ text }) => text.includes(redirectText))).toBe(5);
    expect(requests.length === 13).toBe(!stops);
    const traced = await until('the trace arrives', () => {
      const latest = world.line.tasks().at(-1);
      return latest?.end && eventsOf(latest, 'request').length === requests.length && latest;
    });
    expect(usageOf(traced)).toEqual(world.billed());
    const { skills, maskedTools } = traced.task.assignment!.applied;
    expect([skills.length, maskedTools.includes('Workflow'), last.tools.includes('Workflow')]).toEqual([
      1,
      masks,
      !masks,
    ]);
    expect(eventsOf(traced, 'intervention')).toMatchObject([
      { action: 'redirect', applied: true },
      { action: 'stop', applied: stops },
    ]);
  }

  async function expectRunServed(world: World, skill: string) {
    world.play(loop(12));
    expect(await world.run(task)).toMatchObject({ code: 75, stderr: expect.not.stringMatching(/hook|module/) });
    await expectServed(world, skill, { masks: true, stops: true });
  }

  it.each<[string, (world: World) => unknown, { says: RegExp; masks: boolean }]>([
    [
      'under one deny rule',
      (world) => underPolicy(world, policies.guarded),
      { says: /keeps some events/, masks: true },
    ],
    ['under a Team login', signInToTeam, { says: /Team or Enterprise/, masks: true }],
    [
      'where personal mods are refused',
      (world) => underPolicy(world, policies.noMods),
      { says: /allowManagedModsOnly/, masks: false },
    ],
    [
      'beside the roll-out',
      (world) => rolledOutUnder(world, policies.guarded),
      { says: /for every user/, masks: true },
    ],
  ])('%s, a personal install and run each serve and trace a task once', async (_, setUp, { says, masks }) => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    await setUp(world);
    await expectRunServed(world, skills[0].text);

    expect(await install(world)).toMatchObject({ code: 0, stdout: expect.stringMatching(says) });
    world.play(loop(12));
    expect(await world.alone(task)).toMatchObject({ code: 0, stderr: '' });
    await expectServed(world, skills[0].text, { masks, stops: false });

    world.play();
    expect(await world.run(task)).toMatchObject({ code: 0, stderr: '' });
    expect([timesIn(world.requests()[0].text, skills[0].text), world.line.tasks().length]).toEqual([1, 3]);
  });

  it('the roll-out alone serves every user, also where personal hooks and sideloading are forbidden', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    await rolledOutUnder(world, { ...policies.noPersonalHooks, ...policies.noMods, disableSideloadFlags: true });
    await expectRunServed(world, skills[0].text);

    world.play(loop(12));
    await world.alone(task, { env: { ECONOMIZER_URL: '' } });
    await expectServed(world, skills[0].text, { masks: true, stops: false });
    expect(await doctorOn(world)).toMatchObject([{ level: 'ok' }]);
  });

  it('an install from before the policy goes on working, and keeps its skill through a compaction', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    await install(world);
    underPolicy(world, policies.guarded);
    const step = (input: number) => ({ calls: [claude.shell('true')], usage: { input } });
    world.play([step(10), step(10), step(990_000), { text: '<summary>Begun.</summary>' }]);
    await world.alone(task);
    const { text } = world.requests().at(-1)!;
    expect([timesIn(text, 'Begun.'), timesIn(text, skills[0].text)]).toEqual([1, 1]);

    underPolicy(world, policies.noMods);
    world.play();
    await world.alone(task);
    expect(timesIn(world.requests()[0].text, skills[0].text)).toBe(1);
    expect(await doctorOn(world)).toMatchObject([{ level: 'problem', fix: expect.stringContaining('again') }]);
  });

  it('under the guard, stops the whole run when a subagent loops, and says only that', async () => {
    const world = await stage.world();
    await stage.teach(world);
    underPolicy(world, policies.guarded);
    world.play([...Array(10).fill({ calls: [claude.shell('true')] }), { calls: [delegate] }, ...loop(20)]);
    const { code, stderr } = await world.run(claude.headless('Ask an Agent.'));

    const ofMain = world.requests().filter(({ text }) => text.includes('Ask an Agent.'));
    expect([code, ofMain.length, timesIn(world.requests().at(-1)!.text, redirectText)]).toEqual([75, 11, 1]);
    expect(stderr).toMatch(/^economizer: stopped this run.*\n$/);
  });

  it('under the guard in a terminal, redirects, tells the person, and serves the conversation after /clear', async () => {
    const world = await stage.world();
    const policy = await stage.teach(world, 'interactive');
    underPolicy(world, policies.guarded);
    await install(world);
    welcome(world);
    let heard: () => void;
    const hasHeard = new Promise<void>((resolve) => (heard = resolve));
    world.play([...loop(11), () => hasHeard.then(() => ({ text: 'I give up.' })), { text: 'The lexer is fine.' }]);

    const command = ['claude', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'];
    const terminal = inTerminal(world, command, { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false' });
    try {
      await terminal.shows('accept edits');
      await terminal.submit('Mend the parser.');
      await terminal.shows('the agent seems stuck');
      heard!();
      await until('the first task arrives', () => world.line.tasks()[0]?.end);
      await terminal.submit('Now the lexer.');
      await terminal.shows('The lexer is fine.');
      await expectTwoPrompts(world, policy, world.requests().at(-1)!);
      await terminal.submit('/clear');
      await terminal.submit('Start afresh.');
      await until('the new conversation arrives', () => world.line.tasks()[2]?.end);
    } finally {
      await terminal.stop();
    }
    const { text, tools } = world.requests().at(-1)!;
    expect([timesIn(text, 'the lexer'), timesIn(text, policy.skills[0].text), tools.includes('Workflow')]).toEqual([
      0,
      1,
      false,
    ]);
  });

  it("leaves the administrator's cache lifetime, which a rolled-out mod could override", async () => {
    const world = await stage.world();
    expect((await stage.teach(world, 'headless', 10 * 60_000)).cacheLifetime).toBe('1h');
    await rolledOutUnder(world, policies.guarded);
    await world.alone(task);
    underPolicy(world, { env: { CLAUDE_CODE_PROMPT_CACHE_TTL: '5m' } });
    await world.alone(claude.resume('Go on.'));
    await world.alone(task);
    expect(world.requests().map(({ body }) => body.system.at(-1).cache_control.ttl ?? '5m')).toEqual([
      '1h',
      '5m',
      '5m',
    ]);
  });

  const turnsHooksOff = ({ home }: World) => {
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude/settings.json'), JSON.stringify(policies.noHooks));
  };

  it.each<[string, string, (world: World) => unknown, string]>([
    ['allowManagedHooksOnly', 'an administrator', (world) => underPolicy(world, policies.noPersonalHooks), '--managed'],
    ['disableAllHooks', 'an administrator', (world) => rolledOutUnder(world, policies.noHooks), '--managed'],
    ['disableAllHooks', 'the person', turnsHooksOff, 'Remove the setting'],
  ])(
    'under %s, set by %s, install, doctor and run say what is lost and name the fix',
    async (setting, _, setUp, fix) => {
      const world = await stage.world();
      const { skills } = await stage.teach(world);
      await setUp(world);
      const says = expect.stringMatching(new RegExp(`${setting}.*no skills or redirects.*${fix}`, 's'));
      expect(await install(world)).toMatchObject({ code: 1, stdout: says });
      expect(await doctorOn(world)).toMatchObject([
        { level: 'problem', detail: expect.stringContaining(setting), fix: expect.stringContaining(fix) },
      ]);

      const { code, stderr } = await world.run(task);
      expect([code, stderr, stderr.trim().split('\n').length]).toEqual([0, says, 1]);
      const [{ text, tools }] = world.requests();
      expect([timesIn(text, skills[0].text), tools.includes('Workflow')]).toEqual([0, false]);
      expect(world.line.tasks()).toMatchObject([{ task: { assignment: { applied: { skills: [] } } } }]);
    },
  );

  it('where sideloading is forbidden, run starts the agent without its plugin, and uses an installed one', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    underPolicy(world, { disableSideloadFlags: true });
    expect(await world.run(task)).toMatchObject({ code: 0, stderr: expect.stringContaining('disableSideloadFlags') });
    await install(world);
    expect(await world.run(task)).toMatchObject({ code: 0, stderr: '' });
    expect(world.requests().map(({ text }) => timesIn(text, skills[0].text))).toEqual([0, 1]);
  });

  it('finds out from Claude Code itself that a policy keeps the plugin from loading', async () => {
    const world = await stage.world();
    await stage.teach(world);
    underPolicy(world, { strictKnownMarketplaces: [], disableSideloadFlags: true });
    expect(await install(world)).toMatchObject({ code: 1, stdout: expect.stringContaining('does not run the plugin') });
    expect(world.model.requests).toEqual([]);
    expect(await world.run(task)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("none of the plugin's hooks"),
    });
  });
});
