import { readdirSync, readFileSync } from 'node:fs';
import { ApiClient } from '@economizer/network/api-client';
import { getRepositorySavings, getSavings } from '@economizer/contracts/api/savings';
import { getTask } from '@economizer/contracts/api/tasks';
import { digestSchema } from '@economizer/contracts/digest';
import { streamEventSchema } from '@economizer/contracts/events';
import { taskIdOf } from '@economizer/contracts/hash';
import { organisationEventSchema, organisationStream } from '@economizer/contracts/organisation';
import { policySchema } from '@economizer/contracts/policy';
import { upcast } from '@economizer/platform/upcast';
import { taskPart, teach } from '../harness/batches';
import { economizerJson } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';
import { type ServiceOptions, startService } from '../harness/service';
import { until } from '../harness/until';
import { factsOf, knownRequest, openTask, repos, sampleSecret, timeless } from './facts';
import { Sample, samplesFolder } from './sample';

describe.each(readdirSync(samplesFolder))('the data that release %s stored', (release) => {
  const sample = new Sample(release);
  const { heads, facts } = JSON.parse(readFileSync(sample.factsFile, 'utf8'));

  async function expectWhole({ env, beforeStart }: ServiceOptions) {
    const service = await startService('embedded', { env: { ...timeless, ...env }, beforeStart });
    try {
      expect(await factsOf(service.api, heads)).toMatchObject(facts);
      // Its streams hold no prices, and no new task brings any.
      await until('the curve has its dollars', async () => {
        const { costUsd } = await service.api.call(getSavings, { query: { repos: repos.shop } });
        const { curve } = await service.api.call(getRepositorySavings, { query: { repo: repos.shop } });
        return costUsd! > 0 && curve.at(-1)?.costUsd.toFixed(6) === costUsd!.toFixed(6);
      });

      // With the stored token: the open task ends with its waiting verdict, and a counted and an erased one stay as they are.
      const ci = new ApiClient(service.url, sampleSecret);
      const rest = taskPart({ task: openTask, from: 3, events: [] });
      const again = (conversation: string) => taskPart({ task: { conversation }, events: [] });
      expect(await teach(ci, repos.shop, [rest, again('python-1')])).toMatchObject({ closed: 1 });
      expect(await teach(ci, repos.gone, [again('pip-0')])).toMatchObject({ closed: 0 });
      const { task } = await service.api.call(getTask, { params: { id: taskIdOf(rest.task) } });
      expect(task).toMatchObject({ turnCount: 2, outcome: { success: true, source: 'reported' } });

      const isCopy = JSON.stringify(sample.exportedLines()).includes(knownRequest.id);
      const fork = taskPart({ task: { conversation: 'fork' }, events: [knownRequest] });
      expect(await teach(ci, repos.shop, [fork])).toMatchObject({ closed: isCopy ? 0 : 1 });
    } finally {
      await service.stop();
    }
  }

  it("fits today's schemas once it is upcast", () => {
    const lines = sample.exportedLines().filter(({ kind }) => kind === 'event');
    const faults = lines.flatMap(({ stream, recorded }) => {
      const { event } = upcast<any>(recorded);
      return [
        (stream === organisationStream ? organisationEventSchema : streamEventSchema).safeParse(event),
        digestSchema.optional().safeParse(event.digest),
        digestSchema.partial().optional().safeParse(event.before),
        policySchema.optional().safeParse(event.policy),
      ].flatMap(({ error }) => error ?? []);
    });
    expect(lines.length).toBeGreaterThan(facts.totals.tasks);
    expect(faults).toEqual([]);
  });

  it('is whole in an embedded data folder', () =>
    expectWhole({ beforeStart: async (_env, data) => sample.restoreFolder(data) }));

  it('is whole in an export', () =>
    expectWhole({
      beforeStart: (_env, data) => economizerJson(['data', 'import', sample.exportFile, '--data', data]),
    }));

  describeWith(clusterPrograms, 'in MongoDB', () => {
    it('is whole', async () => {
      const servers = await startServers(scratchFolder());
      try {
        await sample.restoreMongodb(servers.target.mongodbUrl);
        await expectWhole({ env: servers.env });
      } finally {
        await servers.stop();
      }
    });
  });
});
