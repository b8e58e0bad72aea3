import type { ModelRequest } from '../harness/model/protocol';
import { claude } from './claude-code/driver';
import { codex } from './codex/driver';
import { gemini } from './gemini/driver';
import { pi } from './pi/driver';
import { isFlex, noCapacity } from './suite/flex';
import { assignmentIn, drawControls, effortOf, serve } from './suite/levers';
import { opencodeOnOpenAi } from './suite/providers';
import { usageOf, useStage } from './suite/stage';

const stage = useStage(codex);
const options = ['--verify', 'test -f mended || { echo "case $((40 + 2)) fails"; exit 3; }'];
const settingOf = (request: ModelRequest) =>
  request.model.startsWith('gpt-6')
    ? `${request.model} ${effortOf(request)}`
    : (effortOf(request) ?? request.body.thinking?.budget_tokens);

describe.each([
  [claude, ['--output-format', 'stream-json', '--verbose'], 'result', ['low', 'medium'], ['--effort', 'medium']],
  [codex, ['--json'], 'turn.completed', ['gpt-6-sol low', 'gpt-6.3-astra low'], ['-m', 'gpt-6.3-astra']],
  [pi, ['--mode', 'json'], 'agent_end', [2_048, 8_192], ['--thinking', 'medium']],
  [gemini, ['-o', 'stream-json'], 'result', ['low', 'high'], undefined],
  [opencodeOnOpenAi, ['--format', 'json'], undefined, ['low', 'medium'], ['--variant', 'medium']],
])('escalate, case %#', (driver, stream, result, [cheap, own], chosen) => {
  it(`on ${driver.agent} retries once on a failing check, as one task with one result, and never on a passing one`, async () => {
    const world = await stage.world({ driver });
    await serve(stage, world, { escalate: true });
    const run = async (flags: string[], ...script: object[]) => {
      world.play(script);
      const ended = await world.run([...driver.headless('Mend it.'), ...flags], { options });
      return { ...ended, settings: world.requests().map(settingOf), task: world.line.tasks().at(-1)! };
    };

    const failed = await run([], { text: 'First.' }, { text: 'Second.' });
    expect(failed).toMatchObject({ code: 0, settings: [cheap, own], task: { success: false } });
    expect(failed.stdout).toMatch(/^Second\.\n+$/);
    if (chosen) {
      expect(await run(chosen)).toMatchObject({ settings: [own] });
      expect(assignmentIn(world).skipped).toEqual({ escalate: 'chosen-by-user' });
    }

    const mended = await run(stream, { text: 'First.' }, { calls: [driver.shell('touch mended')] });
    expect(mended).toMatchObject({
      code: 0,
      settings: [cheap, own, own],
      task: { success: true, task: { prompt: 0 } },
    });
    expect(world.requests()[1].text).toMatch(/Mend it\.[^]*First\.[^]*case 42 fails/);
    expect([usageOf(mended.task), world.line.tasks().length]).toEqual([world.model.billed(), chosen ? 3 : 2]);
    const types = mended.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type);
    // OpenCode's stream has no ending.
    if (result) expect(types.filter((type) => type === result)).toHaveLength(1);

    expect(await run([])).toMatchObject({
      stdout: expect.stringMatching(/^Done\.\n+$/),
      settings: [cheap],
      task: { success: true },
    });
  }, 240_000);
});

it('on Codex goes on beside flex, when both the check fails and the tier is refused, and leaves a control alone', async () => {
  const world = await stage.world();
  await serve(stage, world, { escalate: true, flex: true });
  world.play([{ text: 'First.' }, noCapacity, { calls: [codex.shell('touch mended')] }]);
  expect(await world.run(codex.headless('Mend it.'), { options })).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(world.requests().map(isFlex)).toEqual([true, true, false, false]);
  expect(world.line.tasks()).toMatchObject([{ success: true }]);
  drawControls(world);
  world.play();
  await world.run(codex.headless('Mend it.'), { options: ['--verify', 'false'] });
  expect(world.requests().map(settingOf)).toEqual(['gpt-6.3-astra low']);
}, 240_000);
