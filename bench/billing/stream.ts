import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeSetting } from '@economizer/contracts/api/admin';
import { learningProgress } from '@economizer/contracts/api/ingest';
import { type Figures, getSavings } from '@economizer/contracts/api/savings';
import type { TracePart } from '@economizer/contracts/trace';
import type { Driver } from '../../test/agents/suite/driver';
import { newWorld, type World } from '../../test/agents/suite/world';
import { cliPath } from '../../test/harness/cli';
import { type Service, startService } from '../../test/harness/service';
import { until } from '../../test/harness/until';
import { Clock } from './clock';
import { ScriptedModel } from './model';
import { Provider } from './provider';
import { filler } from './script';
import type { ScriptedConversation, Variant } from './workload';

export interface Stream {
  driver: Driver;
  conversations: ScriptedConversation[];
  variant: Variant;
  /** The service's settings. Without them, the agent runs by itself. */
  settings?: Record<string, string | number>;
  /** The conversations in which the provider refuses flex from halfway through each task. */
  refusesFlex?: (conversation: number) => boolean;
}

export interface Played {
  /** What the provider billed for each conversation. */
  bills: ScriptedModel['bill'][];
  ledger?: Figures;
  /** What the adapter sent. */
  traces: TracePart[];
  /** Where the agent's own transcripts are, and what their times were on the simulated clock. */
  home: string;
  clock: Clock;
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

async function serve(settings: NonNullable<Stream['settings']>): Promise<Service> {
  const service = await startService('embedded');
  for (const [name, value] of Object.entries(settings)) {
    await service.api.call(changeSetting, { body: { name, value, repos: '*' } });
  }
  return service;
}

/** Codex would cut a long instructions file short. */
function allowLongInstructions({ driver, home }: World): void {
  if (driver.agent !== 'codex') return;
  const file = join(home, '.codex/config.toml');
  writeFileSync(file, `project_doc_max_bytes = 1000000\n${readFileSync(file, 'utf8')}`);
}

/** Each task is to get the policy that all tasks before it taught, however slow the machine. */
async function learned({ api }: Service, { line, repo }: World): Promise<void> {
  const receipt = line.exchanges.findLast(({ path }) => path === '/v1/events')?.answer ?? '{}';
  const { head } = JSON.parse(receipt) as { head: number };
  const query = { repo, until: head };
  await until('the task is learned from', async () => (await api.call(learningProgress, { query })).learned >= head);
}

/** Runs the conversations one after another in a new repository, with a provider and a service of their own. */
export async function play({ driver, conversations, variant, settings, refusesFlex }: Stream): Promise<Played> {
  const service = settings && (await serve(settings));
  const world = await newWorld(driver, service ?? { url: '', token: '' });
  const [clock, provider] = [new Clock(), new Provider()];
  const instructions = driver.agent === 'codex' ? 'AGENTS.md' : 'CLAUDE.md';
  relabel(world, clock, variant);
  allowLongInstructions(world);
  appendFileSync(join(world.folder, '.git/info/exclude'), `src\n${instructions}\n`);

  async function playConversation(
    { instructionTokens, tasks }: ScriptedConversation,
    number: number,
  ): Promise<ScriptedModel> {
    const model = new ScriptedModel(world, provider, clock, join(world.folder, 'src', String(number)));
    world.play(model.respond);
    if (instructionTokens !== undefined) writeFileSync(join(world.folder, instructions), filler(instructionTokens));
    for (const [prompt, { pauseSeconds, turns }] of tasks.entries()) {
      clock.advance(pauseSeconds);
      model.turns = [...turns];
      if (refusesFlex?.(number)) model.refusesFlexAt = Math.ceil(turns.length / 2);
      const args = prompt === 0 ? driver.headless(`Mend fault ${number}.`) : driver.resume('Go on.');
      const { code, stderr } = await (service
        ? world.start(process.execPath, [drawFor(number), cliPath, 'run', '--', driver.program, ...args])
        : world.alone(args));
      // A task that was cut short would pass for a saving.
      if (code !== 0 || model.turns.length > 0) {
        const left = `${model.turns.length} of ${turns.length} turns left`;
        throw new Error(`${driver.program} exited ${code} with ${left}: ${stderr.slice(-2_000)}`);
      }
      if (service) await learned(service, world);
    }
    return model;
  }

  try {
    if (service) await driver.setUp?.(world);
    const bills: Played['bills'] = [];
    for (const [number, each] of conversations.entries()) bills.push((await playConversation(each, number)).bill);
    const ledger = await service?.api.call(getSavings, { query: {} });
    return { bills, ledger, traces: world.line.tasks(), home: world.home, clock };
  } finally {
    await Promise.all([world.stop(), service?.stop()]);
  }
}
