import { defaultCatalog } from './agents/known';
import { tokensRemoved } from './pricing';

const removed = (...mask: string[]) => tokensRemoved('claude-code', defaultCatalog('claude-code'), mask)!;

describe('the price of a mask', () => {
  // Tools, system prompt and messages of Claude Code 2.1.358, in o200k tokens. Unmasked they come to 11,211.
  it.each([
    [['Agent'], 9_701],
    [['Skill'], 13_408],
    [['Skill', 'Workflow'], 7_871],
    [['Agent', 'Skill', 'Workflow', 'ScheduleWakeup', 'ReportFindings', 'ListAgents'], 4_306],
  ])('is within 10 tokens of the real request without %j', (mask, request) => {
    expect(Math.abs(11_211 - removed(...mask) - request)).toBeLessThan(10);
  });

  it('falls short of the real request of Copilot CLI 1.0.102 by under 5%, and never exceeds it', () => {
    const kept = ['bash', 'read_bash', 'stop_bash', 'view', 'create', 'edit'];
    const catalog = defaultCatalog('copilot');
    const mask = catalog.map(({ name }) => name).filter((name) => !kept.includes(name));
    const share = tokensRemoved('copilot', catalog, mask)! / (10_680 - 4_479);
    expect(share).toBeGreaterThan(0.95);
    expect(share).toBeLessThanOrEqual(1);
  });

  it('is next to nothing for a deferred tool', () => {
    expect(removed('Monitor')).toBeLessThan(5);
  });

  it('is a loss for the finder, which loads the deferred tools', () => {
    // With tool search off the definitions measure 14,135 tokens, for 7,126.
    expect(removed('ToolSearch') / (7_126 - 14_135)).toBeCloseTo(1, 1);
  });

  it('takes recorded sizes before the defaults, and counts no tool that was not there', () => {
    expect(tokensRemoved('claude-code', [{ name: 'Monitor', tokens: 77 }], ['Monitor', 'Workflow'])).toBe(77);
  });

  it('is unknown where no size is known', () => {
    expect(tokensRemoved('own', [{ name: 'zap' }], ['zap'])).toBeNull();
  });
});
