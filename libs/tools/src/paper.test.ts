import { presetSettings } from '@economizer/policy/settings';
import fc from 'fast-check';
import { smallCatalog, toolLever } from '../../../test/harness/tool-use';
import { toolStats } from './learner';
import { toolsFor } from './serve';

describe('the paper preset', () => {
  it('has k = 3, R = 5, the judge on, and nothing from other repositories', () => {
    expect(presetSettings('paper').tools).toMatchObject({
      evidence: 'streak',
      minConversations: 3,
      auditEvery: 5,
      relevanceJudge: true,
      priorWeight: 0,
    });
  });

  it('masks after 3 tasks in a row left a tool uncalled, and restores the catalog for tasks 5 and 10', () => {
    const both = ['Agent', 'Workflow'];
    expect(toolLever('paper').run(11, ['Bash'])).toEqual([[], [], [], both, [], both, both, both, both, [], both]);
  });

  it('starts the streak again at each call', () => {
    const lever = toolLever('paper', { auditEvery: 0 });
    lever.run(2, []);
    lever.run(1, ['Agent']);
    expect(lever.run(4, [])).toEqual([['Workflow'], ['Workflow'], ['Workflow'], ['Agent', 'Workflow']]);
  });

  it('keeps the shell, read, write and edit tools, though nothing calls them', () => {
    const lever = toolLever('paper');
    lever.run(21, []);
    expect(lever.mask()).toEqual(['Agent', 'Workflow']);
  });

  it('never again masks a tool that a re-audit called', () => {
    const lever = toolLever('paper');
    lever.run(4, []);
    lever.run(1, ['Workflow']);
    expect(lever.run(100, []).flat()).not.toContain('Workflow');
    expect(lever.mask()).toEqual(['Agent']);
  });

  it('gives the judge the tools that were never called, and nothing in a re-audit', () => {
    const lever = toolLever('paper');
    const audience = { repo: 'github.com/acme/shop', agent: 'claude-code', mode: 'headless' as const };
    const judged = () =>
      toolsFor(lever.memory.section(toolStats), { audience, settings: lever.settings, prior: undefined }).uncalled;
    lever.run(1, ['Agent']);
    expect(judged()).toEqual(['Workflow']);
    expect(lever.serve().relevanceJudge).toBe(true);
    expect(lever.serve({ mode: 'interactive' }).relevanceJudge).toBe(false);
    lever.run(3, ['Agent']);
    expect(lever.serve()).toEqual({ maskedTools: [], relevanceJudge: false });
  });

  it('counts a task as leaving uncalled a tool that the judge masked', () => {
    const lever = toolLever('paper');
    lever.run(3, ['Agent'], { masked: ['Workflow'] });
    expect(lever.mask()).toEqual(['Workflow']);
  });

  it("agrees with the paper's rules, stated over the whole history, for any k, R and tasks", () => {
    const optional = ['Agent', 'Workflow'];
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 5 }),
        fc.integer({ min: 2, max: 7 }),
        fc.array(fc.subarray(smallCatalog.map(({ name }) => name)), { maxLength: 30, size: 'max' }),
        (k, R, wishes) => {
          const lever = toolLever('paper', { minConversations: k, auditEvery: R });
          const called: string[][] = [];
          for (const wanted of wishes) {
            const isMasked = (tool: string) =>
              (called.length + 1) % R !== 0 &&
              called.length >= k &&
              called.slice(-k).every((calls) => !calls.includes(tool)) &&
              !called.some((calls, index) => (index + 1) % R === 0 && calls.includes(tool));
            const expected = optional.filter(isMasked);
            expect(lever.run(1, wanted)).toEqual([expected]);
            called.push(wanted.filter((tool) => !expected.includes(tool)));
          }
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });
});
