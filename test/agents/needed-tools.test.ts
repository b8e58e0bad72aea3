import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import type { ToolCall } from '../harness/model/protocol';
import { until } from '../harness/until';
import { claude } from './claude-code/driver';
import { codex } from './codex/driver';
import { copilot } from './copilot/driver';
import { gemini } from './gemini/driver';
import { opencode } from './opencode/driver';
import { pi } from './pi/driver';
import { addTools } from './pi/tools';
import type { Driver } from './suite/driver';
import { useStage } from './suite/stage';

interface Case {
  driver: Driver;
  /** Of instructions, in the repository. */
  file: string;
  needed: string[];
  /** One that the instructions do not name, and the model's call of it. */
  missed: [tool: string, call?: ToolCall];
  /** Whether a mask can be lifted within a task. */
  lifts?: boolean;
}

const instructions = 'For payments work, load the ledger-rules skill, have a second agent review it, then deploy.';

const cases: Case[] = [
  { driver: claude, file: '.claude/rules/pay.md', needed: ['Skill', 'Agent'], missed: ['ScheduleWakeup'] },
  {
    driver: codex,
    file: 'AGENTS.md',
    needed: ['collaboration.spawn_agent'],
    missed: ['web__run', { name: 'exec', input: 'text(await tools.web__run({}))' }],
  },
  { driver: copilot, file: '.github/copilot-instructions.md', needed: ['task'], missed: ['glob'] },
  { driver: gemini, file: 'GEMINI.md', needed: ['activate_skill', 'invoke_agent'], missed: ['glob'] },
  { driver: opencode, file: 'AGENTS.md', needed: ['task'], missed: ['glob'], lifts: true },
  { driver: pi, file: 'AGENTS.md', needed: ['deploy'], missed: ['page_oncall'] },
];

const stage = useStage(claude);
// Else one test's calls would count for the next one's repository.
beforeAll(() => stage.set('tools.priorWeight', 0));

describe.each(cases)('$driver.agent', ({ driver, file, needed, missed: [tool, given], lifts = false }) => {
  const call = given ?? { name: tool, input: { pattern: '*.md' } };

  // Of the others, only Claude Code masks without `run`.
  it.each([opencode, pi].includes(driver) ? ['run', 'install'] : ['run'])(
    'through %s keeps what its instructions need, and unlearns the mask of a tool that it calls',
    async (way) => {
      const world = await stage.world({ driver });
      writeWhole(join(world.folder, file), instructions);
      const { maskedTools } = await stage.teach(world, 'headless', 0, driver === pi ? addTools(world) : undefined);
      expect(maskedTools).toEqual(expect.arrayContaining([tool, ...needed.map((name) => name.replace(/.*\./, ''))]));
      if (way === 'install') await world.economizer('install', driver.agent);
      world.play([{ calls: [call] }, { calls: [driver.shell('true')] }]);
      const { code, stderr } = await (way === 'run' ? world.run : world.alone)(driver.headless('Mend the refunds.'));

      const requests = world.requests();
      expect(code).toBe(0);
      expect(requests[0].text).toContain(instructions);
      expect(requests[0].tools).toEqual(expect.arrayContaining(needed));
      expect(requests.map(({ tools }) => tools.includes(tool))).toEqual([false, lifts, lifts]);
      expect(requests[1].text.includes(`call them again: ${tool}`)).toBe(lifts);
      if (way === 'run') expect(stderr).toContain(`economizer: The agent called ${tool}, which had been masked`);
      await until('the mask is unlearned', async () => !(await stage.policy(world)).maskedTools.includes(tool));
      expect(JSON.stringify(world.line.exchanges)).not.toContain('ledger-rules');
    },
  );
});

it('Claude Code, installed, defers no tool that its instructions name', async () => {
  const world = await stage.world();
  writeWhole(join(world.home, '.claude/CLAUDE.md'), '@reviews.md');
  writeWhole(join(world.home, '.claude/reviews.md'), 'End each review with ReportFindings.');
  await stage.teach(world);
  await world.economizer('install', 'claude-code');
  await world.alone(claude.headless('Review it.'));
  const [{ text, tools }] = world.requests();
  expect(text).toContain('End each review');
  expect(['ReportFindings', 'ScheduleWakeup'].filter((tool) => tools.includes(tool))).toEqual(['ReportFindings']);
});

it.each([
  ['Claude Code', claude, 'Skill', 'Agent'],
  ['pi', pi, 'deploy', 'page_oncall'],
])('%s has a missed tool again at the next prompt', async (_, driver, missed, other) => {
  const world = await stage.world({ driver });
  await stage.teach(world, 'headless', 0, driver === pi ? addTools(world) : undefined);
  world.play([{ calls: [{ name: missed, input: {} }] }]);
  await world.run(driver.headless('Mend it.'));
  world.play();
  await world.run(driver.resume('Go on.'));
  expect([missed, other].filter((tool) => world.requests()[0].tools.includes(tool))).toEqual([missed]);
});
