import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeSetting } from '@economizer/contracts/api/admin';
import { learningProgress } from '@economizer/contracts/api/ingest';
import { type Figures, getSavings } from '@economizer/contracts/api/savings';
import type { Preset } from '@economizer/contracts/settings';
import type { TracePart, Usage } from '@economizer/contracts/trace';
import type { Driver } from '../../test/agents/suite/driver';
import { newWorld, type World } from '../../test/agents/suite/world';
import { cliPath } from '../../test/harness/cli';
import { totalUsage } from '../../test/harness/model/server';
import { type Service, startService } from '../../test/harness/service';
import { until } from '../../test/harness/until';
import { Clock } from './clock';
import { Provider } from './provider';
import { replyTo } from './script';
import { type ConversationShape, tasksOf, type TurnShape, type Variant } from './workload';

export interface Stream {
  driver: Driver;
  conversations: ConversationShape[];
  variant: Variant;
  /** Dollars per million tokens. */
  rates: Usage;
  /** Without one, the agent runs by itself. */
  preset?: Preset;
}

export interface Played {
  /** What the provider billed for each conversation. */
  billed: Usage[];
  ledger?: Figures;
  traces: TracePart[];
}

/** In place of the adapter's random draw, so that a 10% control group is every tenth conversation and no more. */
function drawFor(conversation: number): string {
  return `--import=data:text/javascript,Math.random=()=>${0.95 - (conversation % 10) / 10}`;
}

/** Gives the service simulated times, and a paused stream as a person's, although its prompts are given headless. */
function relabel({ line }: World, clock: Clock, variant: Variant): void {
  const moded = (text: string): string =>
    variant === 'paused' ? text.replace(/(mode=|"mode":")headless/g, '$1interactive') : text;
  line.alter = ({ path, body }) => ({
    path: moded(path),
    body: path === '/v1/events' ? moded(clock.restamp(body)) : body,
  });
}

async function serve(preset: Preset, rates: Usage): Promise<Service> {
  const service = await startService('embedded');
  const prices = [{ model: '*', from: '2020-01-01', perMillion: rates }];
  await service.api.call(changeSetting, { body: { name: 'preset', value: preset, repos: '*' } });
  await service.api.call(changeSetting, { body: { name: 'ledger.prices', value: prices, repos: '*' } });
  return service;
}

/** Each task is to get the policy that all tasks before it taught, however slow the machine. */
async function learned({ api }: Service, { line, repo }: World): Promise<void> {
  const receipt = line.exchanges.findLast(({ path }) => path === '/v1/events')?.answer ?? '{}';
  const { head } = JSON.parse(receipt) as { head: number };
  const query = { repo, until: head };
  await until('the task is learned from', async () => (await api.call(learningProgress, { query })).learned >= head);
}

/** Runs the conversations one after another in a new repository, with a provider and a service of their own. */
export async function play({ driver, conversations, variant, rates, preset }: Stream): Promise<Played> {
  const service = preset && (await serve(preset, rates));
  const world = await newWorld(driver, service ?? { url: '', token: '' });
  const [clock, provider] = [new Clock(), new Provider()];
  relabel(world, clock, variant);
  appendFileSync(join(world.folder, '.git/info/exclude'), 'src\n');

  async function playTask(args: string[], turns: TurnShape[], conversation: number, prompt: number): Promise<Usage> {
    world.play(
      turns.map((turn, at) => (request) => {
        const usage = { ...provider.bill(request, clock.now), output: turn[1] };
        const reply = replyTo(turn, driver, join(world.folder, 'src', `${conversation}-${prompt}-${at}`));
        clock.advance(turn[0]);
        return { ...reply, usage };
      }),
    );
    const { code, stderr } = await (service
      ? world.start(process.execPath, [drawFor(conversation), cliPath, 'run', '--', driver.program, ...args])
      : world.alone(args));
    // A task that was cut short would pass for a saving.
    const { length } = world.model.requests;
    if (code !== 0 || length !== turns.length) {
      throw new Error(`${driver.program} exited ${code} after ${length} of ${turns.length} requests: ${stderr}`);
    }
    if (service) await learned(service, world);
    return world.billed();
  }

  try {
    if (service) await driver.setUp?.(world);
    const billed: Usage[] = [];
    for (const [conversation, shape] of conversations.entries()) {
      const usages: Usage[] = [];
      for (const [prompt, { pauseSeconds, turns }] of tasksOf(shape, variant).entries()) {
        clock.advance(pauseSeconds);
        const args = prompt === 0 ? driver.headless(`Mend fault ${conversation}.`) : driver.resume('Go on.');
        usages.push(await playTask(args, turns, conversation, prompt));
      }
      billed.push(totalUsage(usages));
    }
    return { billed, ledger: await service?.api.call(getSavings, { query: {} }), traces: world.line.tasks() };
  } finally {
    await Promise.all([world.stop(), service?.stop()]);
  }
}
