import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { summaryInstructions } from '@economizer/levers/compaction-texts';
import { keepAlivePrompt } from '@economizer/levers/idle/messages';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { useStage } from '../suite/stage';
import { mockClock } from './clock';
import { claude, delegate } from './driver';
import { expectSamePrefix, growing, isSummary, kindsOf, turns, waitsForGo, worldWith } from './levers';

describe('the levers that set a value, in Claude Code', () => {
  const stage = useStage(claude);

  it("compacts at the served size and says so, and at the agent's own once that is turned off", async () => {
    const world = await worldWith(stage, 'run', { compaction: '200k' });
    world.play(turns(growing(50, 190, 205)));
    const stderr = expect.stringMatching(/compacted this conversation at 20\dk tokens.*economizer off compaction/);
    expect(await world.ask()).toMatchObject({ code: 0, stdout: 'Done.\n', stderr });
    expect([kindsOf(world), world.requests().find(isSummary)!.text]).toEqual([
      'tttSt',
      expect.stringContaining(summaryInstructions),
    ]);
    expect((await world.assignment()).applied.values).toEqual({ compaction: { set: '200k', otherwise: '367k' } });

    world.play(turns(growing(50, 205, 360, 370)));
    expect(await world.ask(undefined, { env: { ECONOMIZER_OFF: 'Compaction' } })).toMatchObject({ stderr: '' });
    expect([kindsOf(world), (await world.assignment(2)).skipped]).toEqual(['ttttSt', { compaction: 'turned-off' }]);
  });

  it('keeps the cache warm during a slow command, and leaves the history as it was', async () => {
    const world = await worldWith(stage, 'install', { idle: 'warm=3,cap=60' });
    const clock = mockClock(world);
    world.play(turns([...growing(50), waitsForGo]));
    const running = world.ask();
    // Until the second request is answered, the timer is still that of the first.
    await until('the command runs', () => existsSync(join(world.folder, 'waiting')));
    await clock.toNextTimer();
    await until('the keep-alive comes', () => kindsOf(world) === 'ttk');
    writeFileSync(join(world.folder, 'go'), '');
    await running;

    const [, last, keepAlive, next] = world.requests();
    expectSamePrefix(last, keepAlive);
    expect([kindsOf(world), next.text.includes(keepAlivePrompt)]).toEqual(['ttkt', false]);
    await world.assignment();
    expect(world.traced('request').filter(({ subagent }) => subagent)).toMatchObject([
      { subagent: 'keep-alive', model: last.model, usage: keepAlive.billed },
    ]);
  });

  it('gives subagents their own cache lifetime, and jobs in CI the same prefix in every folder', async () => {
    const world = await worldWith(stage, 'run', { cache: '5m/1h' });
    const cwd = join(world.top, 'second checkout');
    world.git('worktree', 'add', '--detach', cwd);
    world.play([{ calls: [delegate] }]);
    await world.ask(claude.headless('Ask an Agent.'), { env: { CI: 'true' } });
    await world.ask(claude.headless('Ask an Agent.'), { env: { CI: 'true' }, cwd });

    const requests = world.requests();
    const lifetimeOf = ({ body }: ModelRequest) => body.system.at(-1).cache_control.ttl ?? '5m';
    expect(requests.map(lifetimeOf)).toEqual(['5m', '1h', '5m', '5m']);
    expect(claude.prefixOf!(requests[3])).toEqual(claude.prefixOf!(requests[0]));
  });

  it('lowers the model and the effort when installed, and a read-only subagent one size further', async () => {
    const world = await worldWith(stage, 'install', { model: 'medium', effort: 'low', 'subagent-model': 'read-only' });
    const explore = { ...delegate, input: { ...delegate.input, subagent_type: 'Explore' } };
    world.play([{ calls: [explore] }, { text: 'Seen.' }, { calls: [delegate] }]);
    await world.ask();

    const families = world.requests().map(({ model }) => model.split('-')[1]);
    expect(families).toEqual(['sonnet', 'haiku', 'sonnet', 'sonnet', 'sonnet']);
    expect(world.requests().at(-1)!.body.output_config.effort).toBe('low');
    expect((await world.assignment()).applied.values).toEqual({
      'subagent-model': { set: 'read-only' },
      model: { set: 'medium', otherwise: 'claude-opus-5-6' },
      effort: { set: 'low', otherwise: 'medium' },
    });
  });
});
