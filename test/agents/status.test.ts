import { issueToken } from '@economizer/contracts/api/admin';
import { setBudget } from '@economizer/contracts/api/budgets';
import { ApiClient } from '@economizer/network/api-client';
import { until } from '../harness/until';
import { send } from '../ledger/send';
import { costing, part } from '../ledger/tasks';
import { claude } from './claude-code/driver';
import { useStage } from './suite/stage';
import { statusIn } from './suite/status';

describe('economizer status, before any conversation', () => {
  const stage = useStage(claude);

  it("says why a skill is not served, and what is left of the person's budget, to an adapter's token", async () => {
    const world = await stage.world();
    const { api, url } = stage.service;
    const { skills } = await stage.teach(world, 'interactive');
    const { token } = await api.call(issueToken, { body: { actor: 'developer' } });
    world.env.ECONOMIZER_TOKEN = token;
    await stage.set('skills.tokenCap', 1, world.repo);
    await api.call(setBudget, { body: { actor: 'developer', monthlyUsd: 2, cap: true } });
    await send(new ApiClient(url, token), world.repo, [part([costing(3)], { startedAt: Date.now() })]);
    await until('the cap is reached', async () => (await statusIn(world)).notices.length > 0);

    const { stdout } = await world.economizer('status');
    expect(stdout).toContain('Your monthly cap is reached.');
    expect(stdout).toContain('Your budget\n  Spent: $3.00 of $2.00.');
    expect(stdout).toContain(`Skills not served here\n  - ${skills[0].text}\n    Skills that are worth more fill`);
    expect(stdout).toMatch(/\n {2}skills +None of this repository's skills is served here/);
  });

  it('says that the service is out of reach, and that it knows no such conversation', async () => {
    const world = await stage.world();
    world.line.fault = 'down';
    expect(await world.economizer('status')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Only what this machine knows is shown'),
    });
    expect(await world.economizer('status', '--conversation', 'x')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no record of the conversation x'),
    });
  });
});
