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
