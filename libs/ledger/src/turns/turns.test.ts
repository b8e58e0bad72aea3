import type { Digest } from '@economizer/contracts/digest';
import { currentPrices } from '@economizer/pricing/finder';
import { Repository } from '../../../../test/ledger/repository';
import { conversationsWith, june, minute, Provider, request, task } from '../../../../test/ledger/tasks';
import { conversationReport } from './report';

const reportOn = (...tasks: Digest[]) => conversationReport(tasks[0], tasks, currentPrices());
const call = (tool: string, kind: string, outputChars: number) => ({
  type: 'call',
  tool,
  kind,
  status: 'ok',
  outputChars,
});
const reasonsAt = (turn: number, ...events: object[]) =>
  reportOn(task(events)).dearest.find((each) => each.turn === turn)!.reasons;

describe("a conversation's report", () => {
  it('finds the pauses between prompts, and the same cost and misses as the books', () => {
    const tasks = conversationsWith(10 * minute, new Provider('5m', 20_000), 1);
    const report = reportOn(...tasks.toReversed());
    const { summary } = new Repository().close(tasks);

    expect(report.costUsd).toBeCloseTo(summary.costUsd!, 6);
    // 20 answers of 300 tokens; 60,500 tokens written once each.
    expect(report.split).toMatchObject({
      missUsd: expect.closeTo(summary.spending.cacheMissesUsd, 6),
      outputUsd: expect.closeTo(0.15, 6),
      newTextUsd: expect.closeTo(0.378125, 6),
    });
    expect(report.context.filter(({ pauseMs }) => pauseMs).map(({ turn, miss }) => [turn, miss!.cause])).toEqual([
      [6, 'pause'],
      [11, 'pause'],
      [16, 'pause'],
    ]);
    // 50,500 tokens at $6.25 a million, less the $0.50 of a read.
    expect(report.dearest[0]).toMatchObject({ turn: 16, task: tasks[3].id });
    expect(report.dearest[0].reasons).toEqual([
      'The cache had expired in a pause of 10 min 10 s, so 50.5K tokens were paid for again: $0.29.',
    ]);
  });

  it('marks a compaction that came between two prompts', () => {
    const header = { conversation: 'c', mode: 'interactive' };
    const first = task([request({ cacheWrite: 90_000 }), { type: 'compaction', trigger: 'idle' }], header);
    const second = task([request({ cacheWrite: 20_000 })], { ...header, prompt: 1, startedAt: june + minute });
    expect(reportOn(first, second)).toMatchObject({ compactions: 1, context: [{ turn: 1 }, { compaction: 'idle' }] });
  });

  it('names the tool whose output made a turn dear', () => {
    const events = [request({ cacheWrite: 1_000 }), call('Bash', 'shell', 320_000)];
    expect(reasonsAt(2, ...events, request({ cacheRead: 1_000, cacheWrite: 80_000 }))).toEqual([
      'It sent 80K new tokens, mostly the output of Bash in the turn before: $0.50.',
    ]);
  });

  it('says what a long context holds, and the larger part first', () => {
    const events = [request({ cacheWrite: 40_000 }), call('Read', 'read', 640_000)];
    const later = [request({ cacheRead: 40_000, cacheWrite: 160_000 }), request({ cacheRead: 200_000, output: 8_000 })];
    expect(reasonsAt(3, ...events, ...later)).toEqual([
      'The model wrote 8K tokens, reasoning included: $0.20.',
      expect.stringMatching(/^It carried 200K tokens .*\(about 80% files read, 20% the first prompt.*: \$0\.10\.$/),
    ]);
  });

  it('tells of a changed model, and of the price of a long prompt', () => {
    const moved = request({ input: 300_000 }, { model: 'gpt-6.3-astra' });
    expect(reasonsAt(2, request({ cacheWrite: 300_000 }), moved)).toEqual([
      expect.stringContaining('The model had changed from claude-opus-4-8, so 300K tokens were paid for again'),
      'A prompt this long has a higher price: 2 times for input.',
    ]);
  });

  it('gives a very long conversation a bounded line, to its last turn', () => {
    const turns = Array.from({ length: 100 }, () => request({ input: 5_000 }));
    const { context, ...report } = reportOn(
      ...Array.from({ length: 40 }, (_, prompt) => task(turns, { conversation: 'long', prompt })),
    );
    expect([report.turns, report.misses, context.at(-1)!.turn]).toEqual([4_000, 3_999, 4_000]);
    expect(context.length).toBeLessThanOrEqual(1_001);
  });
});
