import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliPath } from '../../harness/cli';
import type { ModelRequest } from '../../harness/model/protocol';
import { behavesAsAnAgent, failing, redirectText, timesIn } from '../suite/behaviours';
import { agreesWithImport, expectTrueCatalog } from '../suite/records';
import { eventsOf, usageOf } from '../suite/stage';
import { appliesTrials } from '../suite/trials';
import type { World } from '../suite/world';
import { copilot } from './driver';

function writeSettings({ home }: World, settings: object) {
  mkdirSync(join(home, '.copilot'), { recursive: true });
  writeFileSync(join(home, '.copilot/settings.json'), JSON.stringify(settings));
}

describe('Copilot CLI through run', () => {
  const stage = behavesAsAnAgent(copilot);
  appliesTrials(copilot, stage, {
    value: 'low',
    of: ({ body }) => body.reasoning_effort,
    medium: ['--reasoning-effort', 'medium'],
  });

  it("keeps the user's hooks, deny rules and exclusions, and a tool that a piped task names; counts subagents, as an import does", async () => {
    const world = await stage.world();
    await stage.teach(world);
    const marker = join(world.top, 'hook-ran');
    writeSettings(world, { hooks: { postToolUse: [{ type: 'command', bash: `touch ${marker}` }] } });
    const input = {
      agent_type: 'general-purpose',
      name: 'look',
      description: 'Look',
      prompt: 'Look around.',
      mode: 'sync',
    };
    world.play([
      { calls: [{ name: 'task', input }] },
      { calls: [copilot.shell(failing)] },
      { text: 'Seen.' },
      { calls: [copilot.shell('touch denied')] },
    ]);
    const args = ['--allow-all-tools', '--deny-tool', 'shell(touch)', '--excluded-tools', 'edit', '-s'];
    const { code } = await world.run(args, { input: 'Ask a subagent, or use glob.' });

    const [{ tools }] = world.requests();
    expect([code, existsSync(marker), existsSync(join(world.folder, 'denied'))]).toEqual([0, true, false]);
    expect(['task', 'glob', 'grep', 'edit'].filter((tool) => tools.includes(tool))).toEqual(['task', 'glob']);
    const [task] = world.line.tasks();
    expect([task.task.mode, usageOf(task)]).toEqual(['headless', world.billed()]);
    expect(eventsOf(task, 'request').filter(({ subagent }) => subagent)).toHaveLength(2);
    expect(eventsOf(task, 'call').map(({ status }) => status)).toEqual(['failed', 'ok', 'refused']);
    await agreesWithImport(stage, world);
  });

  it('prints no word of its mask to a script, as text or as JSON, also with the service hanging', async () => {
    const world = await stage.world();
    await stage.teach(world);
    const args = ['-p', 'Mend it.', '--allow-all-tools'];
    world.play([{ text: 'Déjà fait.' }]);
    const json = await world.run([...args, '--output-format', 'json']);
    expect(world.requests()[0].tools).not.toContain('sql');
    expect([json.stdout.includes('Déjà fait.'), /Disabled tools|Unknown tool/.test(json.stdout)]).toEqual([
      true,
      false,
    ]);

    world.line.fault = 'hang';
    world.play([() => (world.line.mend(), { text: 'Déjà fait.' })]);
    const joined = ['-c', '"$@" 2>&1', 'sh', process.execPath, cliPath, 'run', '--', 'copilot', ...args];
    const { code, stdout } = await world.start('sh', joined, { env: { ECONOMIZER_DEADLINE_MS: '' } });
    expect(world.requests()[0].tools).not.toContain('sql');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Déjà fait\.\n+Changes/)]);
  });

  it('with hooks turned off, is still masked, traced and stopped, and claims no skill', async () => {
    const world = await stage.world();
    const { maskedTools } = await stage.teach(world);
    await world.alone(copilot.headless('Mend it.'));
    const [plain] = world.requests();
    writeSettings(world, { disableAllHooks: true });
    world.play(() => ({ calls: [copilot.shell(failing)] }));
    const { code } = await world.run(copilot.headless('Mend it.'));

    expect([code, timesIn(world.requests().at(-1)!.text, redirectText)]).toEqual([75, 0]);
    expectTrueCatalog('copilot', plain, world.requests()[0], maskedTools);
    expect(world.line.tasks()).toMatchObject([
      { end: { reason: 'stopped' }, task: { assignment: { applied: { skills: [], maskedTools } } } },
    ]);
  });

  it('tells its skills again after a compaction, and counts what that cost', async () => {
    const world = await stage.world();
    const { skills } = await stage.teach(world);
    const summary = 'The work so far, in short.';
    const isTold = (text: string) => text.includes(skills[0].text, text.indexOf(summary));
    const turn = ({ text, messages }: ModelRequest) => {
      if (/summar/i.test(messages.at(-1)!.text) && !text.includes(summary)) return { text: summary };
      if (!text.includes(summary)) return { calls: [copilot.shell('seq 1000 3000')] };
      return isTold(text) ? { text: 'Done.' } : { calls: [copilot.shell('true')] };
    };
    world.play(Array(20).fill(turn));
    await world.run(copilot.headless('Mend it.'), { env: { COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '20000' } });

    const { text } = world.requests().at(-1)!;
    expect([text.includes(summary), isTold(text)]).toEqual([true, true]);
    const [task] = world.line.tasks();
    expect([eventsOf(task, 'compaction').length, usageOf(task)]).toEqual([1, world.model.billed()]);
  });
});
