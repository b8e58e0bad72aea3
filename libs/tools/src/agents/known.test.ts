import { toolLever } from '../../../../test/harness/tool-use';
import { tokensRemoved } from '../pricing';
import { defaultCatalog } from './known';

function maskAfterIdleRuns(agent: string, use = {}, tools: string[] = [], settings = {}) {
  const lever = toolLever('default', settings);
  lever.run(5, tools, { agent, catalog: null, ...use });
  return lever.mask({ agent, ...use });
}

describe("the agents' default tools", () => {
  it('stay where all that could go is too small to repay a cache of its own', () => {
    const interactive = { mode: 'interactive' };
    expect(maskAfterIdleRuns('codex', interactive, [], { minTokens: 0 })).toEqual(['curr_time', 'sleep', 'view_image']);
    expect(maskAfterIdleRuns('codex', interactive)).toEqual([]);
  });

  // The size of each agent's default first request, in o200k tokens.
  it.each([
    ['claude-code', 11_385, 0.55],
    ['copilot', 10_680, 0.55],
    ['codex', 11_732, 0.28],
    ['opencode', 6_733, 0.25],
    ['gemini', 9_609, 0.22],
  ])('leave enough to prune of %s', (agent, request, share) => {
    expect(tokensRemoved(agent, defaultCatalog(agent), maskAfterIdleRuns(agent))! / request).toBeGreaterThan(share);
  });

  it('are all core in pi and mini-swe-agent', () => {
    expect([maskAfterIdleRuns('pi'), maskAfterIdleRuns('mini-swe-agent', {}, ['bash'])]).toEqual([[], []]);
  });

  it("keep Claude Code's finder and deferred tools, and for a person its subagents", () => {
    const unwanted = ['ReportFindings', 'ScheduleWakeup', 'Skill', 'Workflow'];
    expect(maskAfterIdleRuns('claude-code')).toEqual(['Agent', 'ListAgents', ...unwanted]);
    expect(maskAfterIdleRuns('claude-code', { mode: 'interactive' })).toEqual(unwanted);
  });

  it('keep Skill while Workflow stays', () => {
    expect(maskAfterIdleRuns('claude-code', {}, ['Workflow'])).not.toContain('Skill');
  });

  it("keep all of Codex's subagent tools if one is used, and those that it has no switch for", () => {
    const catalog = [
      'exec',
      'collaboration.spawn_agent',
      'collaboration.wait_agent',
      'clock.sleep',
      'list_mcp_resources',
    ];
    const use = { catalog: catalog.map((name) => ({ name, tokens: 100 })) };
    expect(maskAfterIdleRuns('codex', use, ['collaborationspawn_agent'], { minTokens: 0 })).toEqual(['clock.sleep']);
    expect(maskAfterIdleRuns('codex', use)).toEqual([
      'clock.sleep',
      'collaboration.spawn_agent',
      'collaboration.wait_agent',
    ]);
  });
});

describe('any other harness', () => {
  it('keeps the tools whose names or calls show them to be core', () => {
    const names = [
      'runTerminalCommand',
      'read_file',
      'str_replace_editor',
      'Write',
      'finish',
      'zap',
      'constructor',
      'mcp__db__exec',
    ];
    const use = { agent: 'own', catalog: names.map((name) => ({ name })) };
    const lever = toolLever('default');
    lever.run(1, ['zap'], { ...use, kind: 'edit' });
    lever.run(100, [], use);
    expect(lever.mask(use)).toEqual(['constructor', 'mcp__db__exec']);
  });
});
