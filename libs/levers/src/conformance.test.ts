// What every registered lever must do, on every agent that takes it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { agents } from '@economizer/adapter/agents/registry';
import { AgentLevers } from '@economizer/adapter/policy/levers';
import { briefingOf, override } from '@economizer/adapter/policy/notes';
import { drawPin } from '@economizer/adapter/policy/pin';
import { composePolicy } from '@economizer/policy/compose';
import { applyOverrides, presetSettings } from '@economizer/policy/settings';
import { savedUsd } from '@economizer/pricing/prices';
import { projectRoot } from '../../../test/harness/cli';
import { simulationOf } from '../../../test/ledger/conversation';
import { conversationsWith, inArm, minute, Provider } from '../../../test/ledger/tasks';
import { describeAccepted, type Lever } from './lever';
import { levers } from './registry';

/** A lever with neither a default nor candidates must give an example of the values that it accepts. */
const valuesOf = (lever: Lever) =>
  lever.defaultValue
    ? [lever.defaultValue]
    : (lever.learning?.(presetSettings('default'), 'interactive').candidates ??
      /`(.+)`/.exec(describeAccepted(lever))!.slice(1));
/** Where the default value changes nothing for some agents. */
const samples: Record<string, string> = { effort: 'low', 'subagent-model': 'all' };
// Not every agent can compact before its cache expires.
const sampleOf = (lever: Lever) =>
  samples[lever.name] ?? valuesOf(lever).findLast((value) => !value.includes('expiry'))!;

function policyWith(lever: Lever, agent: string, all = 'on') {
  const given = { 'levers.all': all, [`levers.${lever.name}`]: 'on', [`${lever.name}.value`]: sampleOf(lever) };
  const settings = applyOverrides(Object.entries(given).map(([name, value]) => ({ name, value, repos: '*' })));
  return composePolicy({ section: () => undefined }, { audience: { repo: 'r', agent, mode: 'interactive' }, settings });
}

/** Everything is possible here, on a metered login, in the mode that the binding supports. */
function leversFor(lever: Lever, agent: string, ...chosen: string[]) {
  const settings = new Map(['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', ...chosen].map((name) => [name, 'set']));
  const able = {
    canAddFlags: true,
    canInstruct: true,
    hasPlugin: true,
    canRewritePrompt: true,
    canHoldRequests: true,
    hasServer: true,
    canRetry: true,
    isVerified: true,
    isMetered: true,
    model: agent === 'pi' ? 'anthropic/claude-opus-4-7' : 'gpt-6-sol',
  };
  const inModes = (['interactive', 'headless'] as const).map(
    (mode) => new AgentLevers(agent, { ...able, mode, settings }),
  );
  return inModes.find((each) => each.whySkipped(lever.name, sampleOf(lever)) !== 'unsupported') ?? inModes[0];
}

describe.each(levers.map((lever) => [lever.name, lever] as const))('the lever %s', (name, lever) => {
  for (const { name: agent } of agents.filter((agent) => lever.agents[agent.name] ?? lever.agents['*'])) {
    describe(`on ${agent}`, () => {
      const draw = (random: number, agentLevers = leversFor(lever, agent)) =>
        drawPin(policyWith(lever, agent), { agent, levers: agentLevers, keeps: () => false }, () => random);

      it('reaches a treated conversation, and is recorded', () => {
        const { plan } = draw(0.5);
        expect(plan.values[name]).toBe(sampleOf(lever));
        expect(leversFor(lever, agent).applied(plan.values)![name].set).toBe(sampleOf(lever));
      });

      it('leaves a control untouched', () => {
        const { plan, assignment } = draw(0);
        expect([assignment!.arm, plan.values, briefingOf(plan)]).toEqual(['control', {}, undefined]);
      });

      it('ends with a pause, also in a running conversation', () => {
        const [pin, paused] = [draw(0.5), policyWith(lever, agent, 'off')];
        expect([paused.levers[name], paused.values, override(pin, paused)]).toEqual(['off', {}, true]);
        expect([pin.plan.values, briefingOf(pin.plan)]).toEqual([{}, undefined]);
      });

      it('yields to a user who has set any variable or flag that it sets', () => {
        const setBy = (agentLevers: AgentLevers) => {
          const { args, env } = agentLevers.changesFor({ [name]: sampleOf(lever) });
          return [...args.flatMap((arg) => /^--[\w-]+|^[\w.]+(?==)/.exec(arg) ?? []), ...Object.keys(env)];
        };
        for (const setting of setBy(leversFor(lever, agent))) {
          const theirs = leversFor(lever, agent, setting);
          const { plan, assignment } = draw(0.5, theirs);
          expect(setBy(theirs)).not.toContain(setting);
          // The lever stays out, unless it can do without that one setting.
          expect([setting, assignment!.skipped?.[name]]).toEqual([
            setting,
            plan.values[name] ? undefined : 'chosen-by-user',
          ]);
        }
      });

      it('stays out where the person has turned it off, and that is recorded', () => {
        const capabilities = { agent, levers: leversFor(lever, agent), keeps: () => false, turnedOff: [name] };
        const { plan, assignment } = drawPin(policyWith(lever, agent), capabilities, () => 0.5);
        expect([plan.values[name], assignment!.skipped![name]]).toEqual([undefined, 'turned-off']);
      });

      it('takes no value that it does not accept', () => {
        expect(leversFor(lever, agent).usable({ [name]: 'low\n--dangerously-skip-permissions' })).toEqual([]);
      });
    });
  }

  it('is known by name to at most four source files outside its folder', () => {
    // A lever's name may also be an ordinary word, such as a folder's or an event's, so only its use as a lever counts.
    const quoted = `(lever|Lever|name|onTopOf|includes|\\.has)\\b[^;]{0,12}'${name}'`;
    const naming = `levers/${name}/|${quoted}|(values|[uU]sd|levers|byLever)\\??(\\.${name}\\b|\\['${name}')`;
    const sources = ['--include=*.ts', '--include=*.tsx', '--exclude=*.test.ts'];
    const grep = (...search: string[]) =>
      execFileSync('grep', ['-rlE', ...search, ...sources], { cwd: projectRoot, encoding: 'utf8' })
        .trim()
        .split('\n');
    const files = [...new Set([...grep(naming, 'apps', 'libs'), ...grep(`\\./${name}/`, 'libs/levers')])];
    const outside = files.filter((file) => !file.startsWith(`libs/levers/src/${name}/`));
    expect(outside.slice(4)).toEqual([]);
  });
});

it('credits no dollar twice: the parts of all levers together add up to the whole difference', () => {
  const applied = { injectedTokens: 300 };
  const simulated = levers.filter((lever) => lever.simulate);
  const tasks = conversationsWith(20 * minute, new Provider('1h', 250_000), 1, inArm(true, { applied }));
  const simulation = simulationOf(tasks[0]);
  const scenario = {
    injectedTokens: 0,
    maskedTokens: 5_000,
    values: Object.fromEntries(simulated.map((lever) => [lever.name, sampleOf(lever)])),
  };
  const parts = simulation.stages('parts', scenario).map(({ before, after }) => savedUsd(before, after));

  expect(parts.filter(Boolean).length).toBeGreaterThan(3);
  expect(parts.reduce((sum, usd) => sum + usd)).toBeCloseTo(
    savedUsd(tasks[0].turns, simulation.run('whole', scenario)!),
    9,
  );
});

it('loads no package before the agent starts', () => {
  const { outputFiles } = buildSync({
    entryPoints: [join(__dirname, 'registry.ts')],
    bundle: true,
    write: false,
    platform: 'node',
    packages: 'external',
    external: ['*/live'],
  });
  expect(outputFiles[0].text.match(/require\("[^.][^"]*"\)/g)).toBeNull();
});
