import type { Preset } from '@economizer/contracts/settings';
import type { TraceEvent, TracePart } from '@economizer/contracts/trace';
import { presetSettings } from '@economizer/policy/settings';
import { taskCalling, type ToolUse } from '../../../test/harness/tool-use';
import { replayAll } from './replay';

const recorded = (times: number, tools: string[] = ['Bash'], use: ToolUse = {}) =>
  Array.from({ length: times }, () => taskCalling(tools, { source: 'import', assignment: undefined, ...use }));

const replay = (repos: Record<string, TracePart[]>, preset: Preset = 'default') =>
  replayAll(
    Object.entries(repos).map(([repo, tasks]) => ({ repo, tasks })),
    { settings: presetSettings(preset), catalogs: new Map() },
    () => undefined,
  );

// Millionths of a dollar. Each task is one request of 10 input, 9,000 read, 100 written and 50 output tokens, at $3,
// $0.30, $3.75 and $15 a million. The mask takes two definitions of 1,000 tokens and a listing of 343.
const requestCost = 10 * 3 + 9000 * 0.3 + 100 * 3.75 + 50 * 15;
const warmSaving = 2343 * 0.3;
const coldSaving = 9000 * 0.3 + 100 * 3.75 - (9100 - 2343) * 3.75;

function withCalls(part: TracePart, calls: Partial<TraceEvent>[]): TracePart {
  const request = part.events.find(({ type }) => type === 'request')!;
  const shell = { type: 'call', tool: 'Bash', kind: 'shell', status: 'ok', outputChars: 10 };
  return { ...part, events: calls.flatMap((call) => [request, { ...shell, ...call } as TraceEvent]) };
}

describe('replay', () => {
  it('credits a mask from the task after it was learned, less the cold cache that it causes', () => {
    const result = replay({ shop: recorded(8) });
    expect(result.costUsd! * 1e6).toBeCloseTo(8 * requestCost);
    expect(result.savedUsd.tools! * 1e6).toBeCloseTo(coldSaving + 2 * warmSaving);
    expect(result.tokensPruned).toBe(3 * 2343);
    expect(result.curve.map(({ computedUsd }) => Math.sign(computedUsd))).toEqual([0, 0, 0, 0, 0, -1, -1, -1]);
  });

  it("masks from the paper's fourth task, and not in its re-audits", () => {
    // Tasks 4, 6, 7, 8, 9 and 11.
    expect(replay({ shop: recorded(11) }, 'paper').savedUsd.tools! * 1e6).toBeCloseTo(coldSaving + 5 * warmSaving);
  });

  it('counts a call of a masked tool as harm, until a conversation of the control group shows the need', () => {
    const [repo] = replay({ shop: [...recorded(6), ...recorded(6, ['Agent'])] }).repos;
    expect(repo).toMatchObject({
      tasksNeedingMaskedTool: 4,
      missedTools: ['Agent'],
      policies: [{ maskedTools: ['Workflow'] }],
    });
  });

  it('lets a repository learn from the earlier tasks of others, never from their later ones', () => {
    const early = recorded(1);
    const [one, other, late] = [recorded(3), recorded(3), recorded(1)];
    const saved = Object.fromEntries(
      replay({ early, late, one, other }).repos.map(({ repo, savedUsd }) => [repo, savedUsd.tools]),
    );
    expect(saved.early).toBe(0);
    expect(saved.late * 1e6).toBeCloseTo(coldSaving);
  });

  it('learns from a task only once it has ended', () => {
    const lasting = (ms: number): TracePart[] =>
      recorded(8).map((part, at) => ({
        ...part,
        task: { ...part.task, startedAt: 1000 * (at + 1) },
        end: { reason: 'completed', at: 1000 * (at + 1) + ms },
      }));
    const maskedTasks = (ms: number) => replay({ shop: lasting(ms) }).tokensPruned / 2343;
    expect([900, 1100, 60_000].map(maskedTasks)).toEqual([3, 2, 0]);
    expect(replay({ shop: lasting(60_000) }).repos[0].policies[0].maskedTools).toHaveLength(2);
  });

  it('keeps the policy that a conversation started with', () => {
    const prompt = (number: number) => recorded(1, ['Bash'], { conversation: 'long', prompt: number });
    expect(replay({ shop: [...prompt(0), ...recorded(4), ...prompt(1)] }).savedUsd.tools).toBe(0);
  });

  it('bounds a skill by the turns that ran into its failure, less its own text', () => {
    const tasks = recorded(12).map((part, number) =>
      withCalls(part, [
        { command: 'pytest', status: 'failed', exitCode: 127, excerpt: 'bash: pytest: command not found' },
        { tool: 'Edit', kind: 'edit', paths: [`src/${number}.py`] },
        { command: 'bin/test', exitCode: 0 },
      ]),
    );
    const { savedUsd, turnsSpared, repos } = replay({ shop: tasks });
    const skill = repos[0].skills.find(({ status }) => status === 'active')!;
    expect(skill.text).toContain('bin/test');
    expect(turnsSpared).toBe(13 - skill.servedFromTask!);
    expect(savedUsd.skills! * 1e6).toBeLessThan(turnsSpared * requestCost);
    expect(savedUsd.skills! * 1e6).toBeGreaterThan(turnsSpared * requestCost * 0.98);
  });

  it('counts the runs that the guard would have stopped, and the turns after the stop', () => {
    const round = [
      { tool: 'Edit', kind: 'edit' as const, paths: ['a.js'] },
      { command: 'npm test', status: 'failed' as const, exitCode: 1, excerpt: 'Error: broken' },
    ];
    const usual = recorded(8).map((part) => withCalls(part, Array(10).fill({ command: 'make' })));
    const looping = { ...withCalls(recorded(1)[0], Array(50).fill(round).flat()), success: true };
    const result = replay({ shop: [...usual, looping] });
    expect(result).toMatchObject({ resolvedRunsRedirected: 1, resolvedRunsStopped: 1, labelledRuns: 1 });
    const turnsAfter = (result.savedUsd.loops! * 1e6) / requestCost;
    expect(turnsAfter).toBeCloseTo(Math.round(turnsAfter));
    // The backstop is at 2.5 times a budget of 12.5 turns.
    expect(turnsAfter).toBeGreaterThan(40);
    expect(turnsAfter).toBeLessThan(100 - 31);
  });

  it('gives what it cannot know as null, not as zero', () => {
    expect(replay({ shop: recorded(9, ['Bash'], { catalog: null }) })).toMatchObject({
      savedUsd: { tools: null, cache: null, loops: 0 },
      tasksWithoutCatalog: 9,
      tasksWithoutTimes: 9,
    });
    const [task] = recorded(1);
    const events = task.events.map((event) => ({ ...event, model: 'home-made' }));
    expect(replay({ shop: [{ ...task, events }] })).toMatchObject({
      costUsd: null,
      savedUsd: { tools: null, skills: null, loops: null, cache: null },
      unpricedModels: ['home-made'],
    });
  });
});
