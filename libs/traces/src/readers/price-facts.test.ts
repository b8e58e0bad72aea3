import { at, claudeRows, codexLine, partsOf } from '../../../../test/harness/transcripts';
import { digestOf } from '../digest/digest';
import { boundTurns } from '../digest/turns';

const digests = (records: unknown) => partsOf(records).map((part) => digestOf(part, { id: 'a', trusted: true }));

describe('Claude Code', () => {
  const rows = claudeRows('s');

  it("keeps what sets a request's price or explains it, and nothing that is standard", () => {
    const usage = (facts: object) => ({ usage: { ...rows.usage, ...facts } });
    const special = rows.reply(
      1,
      {},
      {
        id: 'msg_bdrk_1',
        ...usage({ service_tier: 'priority', speed: 'fast', inference_geo: 'US' }),
        diagnostics: { cache_miss_reason: { type: 'tools_changed' } },
      },
    );
    const plain = rows.reply(
      2,
      {},
      usage({ service_tier: 'standard', speed: 'standard', inference_geo: 'not_available' }),
    );
    const [first, second] = digests([rows.prompt(0), { ...special, effort: 'high' }, plain])[0]!.turns;
    expect(first).toMatchObject({
      tier: 'priority',
      speed: 'fast',
      region: 'us',
      provider: 'bedrock',
      effort: 'high',
      missCause: 'tools_changed',
    });
    expect(Object.keys(second!).sort()).toEqual(['at', 'id', 'model', 'otherChars', 'readChars', 'usage']);
  });

  it('books each task by the login that it ran under', () => {
    const under = (credential: string, second: number) => [
      { type: 'api-request-route', credential },
      rows.prompt(second),
      rows.answer(second + 1),
    ];
    const tasks = digests([...under('login', 0), ...under('key', 10), ...under('token', 20)]);
    expect(tasks.map(({ billing }) => billing)).toEqual(['subscription', 'metered', 'metered']);
  });

  it('takes the rows of one reply for one request, though results come between them', () => {
    const sameReply = ([use, result]: any[]) => [{ ...use, message: { ...use.message, id: 'one' } }, result];
    const calls = [1, 2].flatMap((second) => sameReply(rows.call(second, 'Read', {}, 'abc')));
    expect(digests([rows.prompt(0), ...calls])[0]).toMatchObject({ turnCount: 1, steps: [{ outputChars: 3 }, {}] });
  });
});

describe('Codex', () => {
  const { session, event, of, call, tokens } = codexLine;

  it('marks the turns whose calls all only poll', () => {
    const running = 'Process running with session ID 7\nOutput:\n';
    const poll = (id: string, chars = '', shown = running) => call(id, 'write_stdin', { session_id: 7, chars }, shown);
    const turns = [
      call('a', 'exec_command', { cmd: 'make' }, running),
      poll('b'),
      poll('c', 'y'),
      [...poll('d'), ...call('e', 'exec_command', { cmd: 'ls' }, '')],
      poll('f', '', 'Process exited with code 0\nOutput:\n'),
      [],
    ];
    const [task] = digests([session('s'), ...turns.flatMap((calls, turn) => [...calls, tokens(turn + 1)])]);
    expect(task!.turns.map(({ polled }) => polled ?? false)).toEqual([false, true, false, false, true, false]);
  });

  it("keeps tier and effort as they change, and a compaction's sizes and cost", () => {
    const record = (input_tokens: number) => of('token_usage_record', { usage: { input_tokens, output_tokens: 9 } });
    const [task] = digests([
      session('s', { model_provider: 'azure' }),
      event('thread_settings_applied', { thread_settings: { service_tier: 'flex' } }),
      of('turn_context', { model: 'gpt-5.5', effort: 'low' }),
      record(800),
      ...call('a', 'exec_command', { cmd: 'ls' }, ''),
      record(900),
      of('compacted', {}),
      event('token_count', { info: { last_token_usage: { input_tokens: 0, total_tokens: 70 } } }),
      event('thread_settings_applied', { thread_settings: {} }),
      record(80),
    ]);
    expect(task).toMatchObject({
      turnCount: 2,
      turns: [{ tier: 'flex', effort: 'low', provider: 'azure' }, { subagent: 'compaction' }, { compacted: true }],
      compactions: [{ tokensBefore: 900, tokensAfter: 70, summary: { usage: { input: 900 } } }],
    });
    expect(task!.turns[2]!.tier).toBeUndefined();
  });
});

it.each([
  ['on from the last', 2],
  ['from zero', 1],
])("reads Copilot's totals where a resumed session counts %s", (_, count) => {
  const run = (second: number, requests: number) =>
    [
      { type: 'user.message', data: {} },
      { type: 'assistant.message', data: { model: 'm', outputTokens: 5 } },
      {
        type: 'session.shutdown',
        data: {
          modelMetrics: {
            m: { requests: { count: requests }, usage: { inputTokens: 100 * requests, outputTokens: 5 * requests } },
          },
        },
      },
    ].map((event) => ({ ...event, timestamp: at(second) }));
  const tasks = digests([
    { type: 'session.start', data: { sessionId: 's' } },
    ...run(1, 1),
    ...run(2, count),
    ...run(3, 0).slice(0, 2),
  ]);
  expect(tasks.map(({ turns, gaps }) => [turns[0]!.usage.input, gaps])).toEqual([
    [100, ['shared-out']],
    [100, ['shared-out']],
    [0, ['input-missing']],
  ]);
});

it('merges only turns that agree on all that sets their price', () => {
  const kinds = [
    {},
    { tier: 'flex' },
    { speed: 'fast' },
    { region: 'us' },
    { provider: 'bedrock' },
    { reportedUsd: 1 },
  ];
  const usage = { input: 1, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };
  const turns = Array.from({ length: 2_060 }, (_, turn) => ({
    model: 'm',
    usage,
    readChars: 0,
    otherChars: 0,
    ...kinds[(turn + 2) % 6],
  }));
  expect(boundTurns(turns).slice(1_000, -1_000)).toMatchObject(
    kinds.map((kind) => ({ ...kind, requests: 10, ...('reportedUsd' in kind && { reportedUsd: 10 }) })),
  );
});
