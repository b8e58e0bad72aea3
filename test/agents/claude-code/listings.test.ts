import { countTokens } from 'gpt-tokenizer';
import { getSavings } from '@economizer/contracts/api/savings';
import { until } from '../../harness/until';
import { useStage } from '../suite/stage';
import { claude, delegate } from './driver';
import { described, put, taughtWorld, useSkill } from './listings';

describe('the lever listings on Claude Code', () => {
  const stage = useStage(claude);

  it('lists what is unused by name, where it still works, and credits what that took away', async () => {
    const world = await taughtWorld(stage);
    const wholeTokens = countTokens(world.requests()[0].text);
    put(world, 'CLAUDE.md', 'Finish with `zeta-release`.\n');
    const audit = { ...delegate, input: { ...delegate.input, subagent_type: 'zeta-auditor' } };
    world.play([useSkill('zeta-deploy'), { calls: [audit] }]);
    expect(await world.run(claude.headless('Mend it, and mind Zeta-Notes.'))).toMatchObject({ code: 0, stderr: '' });

    expect(described(world)).toEqual(['zeta-lint', 'zeta-release', 'zeta-notes', 'zeta-guard']);
    const [first, afterSkill, subagent] = world.requests();
    expect(afterSkill.text).toContain('Steps of zeta-deploy.');
    expect(subagent.system).toContain('Steps of zeta-auditor.');

    const creditUsd = await until('the task is booked', async () => {
      const { tasks, computed } = await stage.service.api.call(getSavings, { query: { repos: world.repo } });
      return tasks === 2 && computed.byLever.listings;
    });
    // The scripted cache is too short to hold the listing, so each of three main requests writes it, at $5 a million.
    const ratio = creditUsd / (((wholeTokens - countTokens(first.text)) * 3 * 5) / 1e6);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
    expect(JSON.stringify(world.line.exchanges) + stage.stored()).not.toContain('zeta');
  });
});
