import { economizerJson } from '../harness/cli';
import { conversationSet, hasConversations } from '../harness/corpus';
import { describeBothWays, type Service, startService } from '../harness/service';

// Requests, then input, cache read, cache write and output tokens, as ccusage 20.0.24 and a separate script count them.
// Where there are two lines, the second is what the first leaves out.
const references = {
  'claude-code-recent': [[10_761, 1_101_197, 2_095_855_211, 48_073_339, 8_375_748]],
  'claude-code-early': [
    [30_186, 447_123, 2_768_169_304, 106_701_352, 4_959_307],
    [4_948, 529_094, 286_024_005, 26_409_175, 33_609], // Subagents that are only in progress rows.
  ],
  codex: [[6_800, 46_421_671, 639_363_584, 0, 2_572_614]],
  pi: [
    [2_441, 9_060_305, 396_008_584, 2_729_944, 897_106],
    [1, 191_165, 0, 0, 2_426], // The one compaction that records its usage.
  ],
};

if (!hasConversations) console.warn('Skipped: set ECONOMIZER_CONVERSATIONS to the folder with the archives.');

(hasConversations ? describe : describe.skip)('real conversations', () => {
  describeBothWays('import', (kind) => {
    let service: Service;
    beforeEach(async () => void (service = await startService(kind)));
    afterEach(() => service.stop());

    it.each(Object.entries(references))(
      '%s to its reference totals, and a second import changes nothing',
      async (set, lines) => {
        const [requests, input, cacheRead, cacheWrite, output] = lines.reduce((sum, line) =>
          sum.map((each, at) => each + line[at]!),
        );
        const tokens = { input, cacheRead, cacheWrite, output };
        const run = (...args: string[]) => economizerJson(args, { env: service.env });
        const first = await run('import', conversationSet(set), '--wait');
        const savings = await run('savings');
        expect(first).toMatchObject({ requests, tokens });
        expect(savings).toMatchObject({ tasks: first.tasks, tokens });

        const second = await run('import', conversationSet(set), '--wait');
        expect(second.repos.filter(({ added, corrected, ignored }: any) => added || corrected || ignored)).toEqual([]);
        expect(await run('savings')).toMatchObject({ tasks: savings.tasks, tokens, costUsd: savings.costUsd });
      },
      600_000,
    );
  });
});
