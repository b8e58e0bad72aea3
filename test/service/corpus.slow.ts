import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getPolicy } from '@economizer/contracts/api/policy';
import { listTotals } from '@economizer/contracts/api/savings';
import { economizerJson } from '../harness/cli';
import { corpusSet, corpusSets, describeWithCorpus, hasCorpus, source } from '../harness/corpus';
import { describeBothWays, type Service, startService } from '../harness/service';
import { claudeTask, folderWith } from '../harness/transcripts';

/** The sums of the four sets' published totals. */
const reference = {
  tasks: 338 + 338 + 33 + 185,
  tokens: {
    input: 35_024_731 + 25_125_231 + 2_393 + 657_418,
    cacheRead: 178_233_927 + 174_352_128 + 67_182_200 + 139_162_093,
    cacheWrite: 3_522_721 + 5_368_756,
    output: 3_724_084 + 2_775_223 + 2_201_760 + 2_287_530,
  },
};

const transcripts = Array.from({ length: 30 }, (_, index) => [`${index}.jsonl`, claudeTask(`s-${index}`, index * 60)]);
const imports = hasCorpus
  ? corpusSets.map(corpusSet).map(({ folder, labels }) => [folder, '--labels', labels])
  : [[folderWith(Object.fromEntries(transcripts)), '--repo', 'github.com/acme/shop']];

describe(source, () => {
  describeBothWays('imported', (kind) => {
    let service: Service;
    const cli = (...args: string[]) => economizerJson(args, { env: service.env });
    const importAll = async () => {
      for (const args of imports) await cli('import', ...args, '--wait');
    };
    const policies = async () => {
      const { rows } = await service.api.call(listTotals, { query: { by: 'repository' } });
      expect(rows.length).toBeGreaterThan(0);
      return Promise.all(
        rows.flatMap(({ key: repo }) =>
          ['mini-swe-agent', 'codex', 'claude-code'].map((agent) =>
            service.api.call(getPolicy, { query: { repo, agent, mode: 'headless' } }),
          ),
        ),
      );
    };

    beforeAll(async () => {
      service = await startService(kind);
      await importAll();
    }, 300_000);
    afterAll(() => service?.stop());

    describeWithCorpus('from the corpus', () => {
      it('gives exactly the reference totals', async () => {
        expect(await cli('savings')).toMatchObject(reference);
      });

      it("tells mini-swe-agent how sympy's tests run, within the paper's turn budget", async () => {
        const { folder, labels } = corpusSet('mini-swe-agent');
        const resolved = JSON.parse(readFileSync(labels, 'utf8'));
        const turns = readdirSync(folder)
          .filter((file) => file.startsWith('sympy__') && resolved[file.split('.')[0]])
          .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).messages)
          .map((messages) => messages.filter(({ role }) => role === 'assistant').length)
          .sort((a, b) => a - b);
        const rank = 0.9 * (turns.length - 1);
        const percentile = turns[Math.floor(rank)] + (rank % 1) * (turns[Math.ceil(rank)] - turns[Math.floor(rank)]);

        const policy = await cli('policy', '--repo', 'github.com/sympy/sympy', '--agent', 'mini-swe-agent');
        expect(policy.skills.map(({ text }) => text)).toContainEqual(expect.stringMatching(/pytest.*bin\/test/));
        expect(policy.turnBudget).toBeCloseTo(1.25 * percentile, 6);
      });
    });

    it('changes nothing when imported again, or rebuilt from the event store', async () => {
      const before = [await policies(), await cli('savings')];
      const { events } = await cli('rebuild');
      expect([await policies(), await cli('savings')]).toEqual(before);

      await importAll();
      expect([await policies(), await cli('savings')]).toEqual(before);
      const again = await cli('rebuild');
      expect(again.events).toBe(events + again.repos);
    }, 300_000);
  });
});
