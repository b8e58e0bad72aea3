import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import { getPolicy } from '@economizer/contracts/api/policy';
import { listTrials, reportPullRequest, startTrial } from '@economizer/contracts/api/trials';
import { authorshipIdOf } from '@economizer/contracts/hash';
import { dayMs, dayOf } from '@economizer/format/day';
import { ApiClient } from '@economizer/network/api-client';
import { economizer } from '../harness/cli';
import { describeBothWays, type Service, startService } from '../harness/service';
import { until } from '../harness/until';
import { send } from './send';
import { costing, inArm, inTrial, part } from './tasks';

describeBothWays('interactive work', (kind) => {
  let service: Service;
  beforeAll(async () => (service = await startService(kind)));
  afterAll(() => service.stop());

  const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
  const sha = (index: number) => index.toString(16).padStart(40, '0');
  const policyOf = (repo: string) =>
    service.api.call(getPolicy, { query: { repo, agent: 'claude-code', mode: 'interactive' } });

  it('promotes a trial on commits and merges alone, also where they were rebased', async () => {
    const repo = 'github.com/acme/shop';
    const { id } = await service.api.call(startTrial, { body: { lever: 'effort', repos: repo } });
    const startedAt = Date.now() - 8 * dayMs;
    const writtenAt = (index: number) => startedAt + index * 1_000;
    // The first four are never merged, and every other pair is rebased before its merge.
    const commits = times(600, (index) => ({
      sha: sha(index % 4 < 2 ? index : 10_000 + index),
      email: 'Dev@example.com',
      date: new Date(writtenAt(index)).toISOString(),
    })).slice(4);
    await service.api.call(reportPullRequest, {
      body: { repo, merged: true, closedAt: new Date(startedAt + dayMs).toISOString(), commits },
    });
    const parts = times(600, (index) => {
      const on = index % 2 > 0;
      const made = part([costing(on ? 0.6 : 1)], { ...inTrial(id, on), mode: 'interactive', startedAt });
      made.end!.commits = [sha(index), authorshipIdOf('dev@example.com', writtenAt(index))];
      return made;
    });
    await send(service.api, repo, parts);

    const trial = async () => (await service.api.call(listTrials, { query: {} })).trials[0]!;
    await until('every conversation has an outcome', async () => (await trial()).evidence.withOutcome.treated === 300);
    await until('it is promoted', async () => (await policyOf(repo)).trials[0]?.share === 0.95);
    expect((await trial()).evidence.successRate.treated).toBeCloseTo(298 / 300, 6);
    expect((await economizer(['trial'], { env: service.env })).stdout).toMatch(
      /promoted.*600 have an outcome.*per solved task +40\.0%/s,
    );
  });

  it('takes merges only from a trusted token, and only whole hashes', async () => {
    const body = { repo: 'github.com/acme/shop', merged: true, commits: [{ sha: sha(1) }] };
    const { token } = await service.api.call(issueToken, {
      body: { actor: 'someone', roles: ['adapter'], repos: ['*'] },
    });
    await expect(new ApiClient(service.url, token).call(reportPullRequest, { body })).rejects.toThrow('trusted token');
    await expect(
      service.api.call(reportPullRequest, { body: { ...body, commits: [{ sha: 'abc1234' }] } }),
    ).rejects.toThrow('full commit hash');
  });

  it('splits a pilot evenly until its saving is shown', async () => {
    const repo = 'github.com/pilot/shop';
    await service.api.call(changeSetting, {
      body: { name: 'ledger.pilotUntil', value: dayOf(Date.now() + 28 * dayMs), repos: 'github.com/pilot/*' },
    });
    await until('the split is even', async () => (await policyOf(repo)).controlShare === 0.5);
    await send(
      service.api,
      repo,
      times(200, (index) => part([costing(index % 2 ? 0.5 : 1)], inArm(index % 2 > 0, { probability: 0.5 }))),
    );
    await until('the usual share applies', async () => (await policyOf(repo)).controlShare === 0.1);
  });
});
