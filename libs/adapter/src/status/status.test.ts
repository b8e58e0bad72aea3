import { emptyPin, type Pin } from '../policy/pin';
import { startLine } from './applied';
import { describeCost } from './cost';
import type { StatusAnswer } from './messages';
import { addRequest, type Meter } from './meter';
import { leverStatuses, skillStatuses } from './reasons';
import { StatusLine } from './status-line';

const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, text: `Fact ${id}.` }));

function pinOf(assignment: object = {}, applied: object = {}): Pin {
  const plan = { skills: [a], maskedTools: ['Workflow'], values: { cache: '1h' } };
  const drawn = { arm: 'treatment', probability: 0.9, policyVersion: 'v1', trials: [], ...assignment };
  const given = { skills: ['a'], injectedTokens: 5, maskedTools: [], values: {}, ...applied };
  return { ...emptyPin(), plan, assignment: { ...drawn, applied: given } as any };
}

const explanation: any = {
  policy: { version: 'v2', skills: [a, b], maskedTools: ['Workflow'], values: { cache: '1h' }, guard: null },
  levers: { loops: '`levers.loops` is `off`.' },
  withheldSkills: [{ ...c, reason: 'It does not hold for codex.' }],
};
const reasonFor = (lever: string, pin?: Pin, turnedOff: string[] = []) =>
  leverStatuses({ pin, explanation, turnedOff }).find((each) => each.lever === lever)!.detail;

describe('the line at the start', () => {
  it('names what reached the agent, and not what was planned', () => {
    expect(startLine(pinOf())).toBe('applied 1 skill. Details: economizer status');
    const all = pinOf({}, { maskedTools: ['Workflow'], values: { cache: { set: '1h' } } });
    expect(startLine(all)).toMatch(/^applied 1 skill, 1 masked tool, cache lifetime \(1 hour\)\./);
  });

  it('says why nothing was applied', () => {
    expect(startLine(pinOf({ arm: 'control' }))).toContain('control group');
    expect(startLine(emptyPin())).toContain('without a policy');
  });
});

describe('status', () => {
  it('gives each skill that a conversation lacks its cause', () => {
    expect(skillStatuses({ pin: pinOf(), explanation, turnedOff: [] })).toEqual([
      { ...a, served: true },
      { ...b, served: false, reason: expect.stringContaining('after this conversation began') },
      { ...c, served: false, reason: 'It does not hold for codex.' },
    ]);
    const control = skillStatuses({ pin: pinOf({ arm: 'control' }, { skills: [] }), explanation, turnedOff: [] });
    expect(control.map(({ reason }) => /control group/.test(reason!))).toEqual([true, true, false]);
  });

  it("tells the policy's causes from the conversation's and the person's", () => {
    expect(reasonFor('loops', pinOf())).toBe('`levers.loops` is `off`.');
    expect(reasonFor('cache', pinOf({ skipped: { cache: 'chosen-by-user' } }))).toContain('has chosen a value');
    expect(reasonFor('cache', pinOf({ trials: [{ lever: 'cache', arm: 'off' }] }))).toContain('on trial');
    expect(reasonFor('cache', undefined, ['cache'])).toContain('economizer on cache');
    expect(reasonFor('cache')).toBe('1 hour');
  });
});

describe('the meter', () => {
  const metered = (...requests: object[]) => {
    const meter: Meter = { requests: {} };
    for (const { usage, ...rest } of requests as any[]) {
      const all = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 1, ...usage };
      addRequest(meter, { type: 'request', model: 'claude-sonnet-4-5', at: 0, usage: all, ...rest });
    }
    return meter;
  };

  it('never merges requests across a size at which the price rises', () => {
    const { requests } = metered(...[199_000, 200_000, 200_001].map((input) => ({ usage: { input } })));
    expect(Object.values(requests).map((each) => [each.requests, each.usage.input])).toEqual([
      [2, 399_000],
      [1, 200_001],
    ]);
  });

  it("follows the main thread's cache through reads and keep-alives, and not a subagent's", () => {
    const meter = metered(
      { usage: { cacheWrite1h: 900 } },
      { usage: { cacheRead: 900 }, at: 1_000, subagent: 'keep-alive' },
      { usage: { cacheWrite: 50 }, at: 2_000, subagent: 'explore' },
    );
    expect(meter).toMatchObject({ contextTokens: 900, cache: { expiresAt: 3_601_000 } });
    expect(metered({ model: 'gemini-3-pro', usage: { cacheRead: 900 } }).cache).toBeUndefined();
  });

  it('never shows an unknown cost as zero', () => {
    expect(describeCost({ usd: 0, unpriced: 2 }, {})).toBe('cost unknown');
    expect(describeCost({ usd: 1, unpriced: 2 }, {})).toBe('at least $1.00');
    expect(describeCost({ usd: 1, unpriced: 0 }, { isPartial: true })).toBe('at least $1.00');
  });
});

describe('the status line', () => {
  beforeEach(() => jest.useFakeTimers({ now: 0 }));
  afterEach(() => jest.useRealTimers());

  function lineOver(answers: StatusAnswer[]) {
    const shown: (string | undefined)[] = [];
    const line = new StatusLine({
      read: async () => answers.shift() ?? {},
      show: (text) => shown.push(text),
      after(ms, work) {
        const timer = setTimeout(work, ms);
        return { cancel: () => clearTimeout(timer) };
      },
    });
    return { line, shown };
  }
  const warm = (at: number) => ({ text: `warm until ${at}`, expiry: { at, text: 'cold' } });

  it('stays warm through a keep-alive, and turns cold by itself though the host has gone', async () => {
    const { line, shown } = lineOver([warm(300_000), warm(570_000)]);
    line.refresh();
    await jest.advanceTimersByTimeAsync(569_000);
    expect(shown).toEqual(['warm until 300000', 'warm until 570000']);
    await jest.advanceTimersByTimeAsync(1_000);
    expect([shown[2], jest.getTimerCount()]).toEqual(['cold', 0]);
  });

  it('turns cold soon after a laptop wakes', async () => {
    const { line, shown } = lineOver([warm(3_600_000)]);
    line.refresh();
    await jest.advanceTimersByTimeAsync(1);
    jest.setSystemTime(7_200_000);
    await jest.advanceTimersByTimeAsync(10_000);
    expect(shown.at(-1)).toBe('cold');
  });

  it('asks once for many quick steps', async () => {
    const { line, shown } = lineOver([{ text: '$1' }, { text: '$2' }]);
    for (let step = 0; step < 9; step++) {
      line.stepped();
      await jest.advanceTimersByTimeAsync(1_000);
    }
    await jest.advanceTimersByTimeAsync(60_000);
    expect(shown).toEqual(['$1']);
  });
});
