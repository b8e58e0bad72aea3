import type { Preset } from '@economizer/contracts/settings';
import { toolLever } from '../harness/tool-use';
import { arrivals, perform, simulatedTools } from './organisation';

/** The most that can be pruned is every tool that under 2% of tasks want, in every task outside the control group. */
const rare = simulatedTools.filter(({ useRate }) => useRate < 0.02);

function simulate(preset: Preset, seed: number) {
  const lever = toolLever(preset);
  const tokens = { possible: 0, pruned: 0, prunedInLastTenth: 0 };
  const tasks = { treated: 0, lackingRareTool: 0, lackingCommonTool: 0 };
  const masks: string[] = [];
  for (const arrival of arrivals({ seed, controlShare: lever.settings.ledger.controlShare })) {
    const maskedTools = lever.mask(arrival.audience);
    if (masks.at(-1) !== maskedTools.join()) masks.push(maskedTools.join());
    lever.add({ type: 'task-closed', digest: perform({ ...arrival, chores: [] }, { maskedTools }) });
    if (arrival.control) continue;
    for (const tool of rare) {
      tokens.possible += tool.tokens;
      if (!maskedTools.includes(tool.name)) continue;
      tokens.pruned += tool.tokens;
      if (arrival.number > 9_000) tokens.prunedInLastTenth += tool.tokens;
    }
    const lacking = arrival.wantedTools.filter((name) => maskedTools.includes(name));
    tasks.treated += 1;
    tasks.lackingRareTool += Number(rare.some(({ name }) => lacking.includes(name)));
    tasks.lackingCommonTool += Number(lacking.some((name) => !rare.some((tool) => tool.name === name)));
  }
  return {
    kept: tokens.pruned / tokens.possible,
    keptAtEnd: (10 * tokens.prunedInLastTenth) / tokens.possible,
    lackingRareTool: tasks.lackingRareTool / tasks.treated,
    lackingCommonTool: tasks.lackingCommonTool / tasks.treated,
    maskChanges: masks.length - 1,
  };
}

describe('tool pruning over 10,000 simulated tasks of 200 actors', () => {
  it.each([1, 2, 3])('keeps 90%% of the possible saving under the default preset, with seed %i', (seed) => {
    const result = simulate('default', seed);
    expect(result.kept).toBeGreaterThan(0.9);
    expect(result.keptAtEnd).toBeGreaterThan(0.9);
    expect(result.lackingCommonTool).toBeLessThan(0.01);
    expect(result.maskChanges).toBeLessThan(30);
  });

  it('loses it under the paper preset, as re-audits unmask each tool for good', () => {
    const result = simulate('paper', 1);
    expect(result.kept).toBeLessThan(0.5);
    expect(result.keptAtEnd).toBeLessThan(0.2);
  });
});
