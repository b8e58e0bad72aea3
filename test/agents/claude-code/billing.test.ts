import { digestOf } from '@economizer/traces/digest/digest';
import { useStage } from '../suite/stage';
import { claude } from './driver';

describe('how Claude Code is paid for', () => {
  const stage = useStage(claude);

  it.each([
    ['subscription', { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-dummy' }],
    ['metered', {}],
  ])('is %s, live and imported, with the cost that it reports', async (billing, env) => {
    const world = await stage.world();
    world.play([{ calls: [claude.shell('true')] }, { text: 'Done.' }]);
    const { stdout } = await world.run([...claude.headless('Go.'), '--output-format', 'json'], { env });

    const [imported] = JSON.parse((await world.economizer('import', '--dry-run')).stdout).parts;
    for (const part of [world.line.tasks()[0], imported]) {
      const task = digestOf(part, { id: 'a', trusted: true });
      expect([task.billing, task.turns[0]?.effort]).toEqual([billing, expect.any(String)]);
      const reported = task.turns.reduce((sum, { reportedUsd = 0 }) => sum + reportedUsd, 0);
      expect(reported).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 9);
    }
  });
});
