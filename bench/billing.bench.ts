import type { Usage } from '@economizer/contracts/trace';
import { claude } from '../test/agents/claude-code/driver';
import { codex } from '../test/agents/codex/driver';
import type { Driver } from '../test/agents/suite/driver';
import type { Benchmark, Figure } from './benchmark';
import { figuresOf } from './billing/figures';
import { play, type Stream } from './billing/stream';
import { readWorkload, type Workload } from './billing/workload';

// docs/savings.md gives the method. To keep the agents off the network:
//   node test/harness/offline.mjs npm run bench -- billing

/** The agents' default models have no list price. These are of the models in the corpus: Opus 4.8 and gpt-5.5. */
const agents: { agent: keyof Workload; driver: Driver; rates: Usage }[] = [
  {
    agent: 'claude-code',
    driver: claude,
    rates: { input: 5, cacheRead: 0.5, cacheWrite: 6.25, cacheWrite1h: 10, output: 25 },
  },
  { agent: 'codex', driver: codex, rates: { input: 5, cacheRead: 0.5, cacheWrite: 5, cacheWrite1h: 5, output: 30 } },
];

async function compare(stream: Stream): Promise<Figure[]> {
  const [alone, paper, ours] = await Promise.all([
    play(stream),
    play({ ...stream, preset: 'paper' }),
    play({ ...stream, preset: 'default' }),
  ]);
  return figuresOf(stream, { alone, paper, ours });
}

export default {
  onRequest: true,
  async run() {
    const workload = readWorkload();
    const figures: Figure[][] = [];
    for (const { agent, driver, rates } of agents) {
      const stream = { driver, rates, conversations: workload[agent] };
      const variants = (['headless', 'paused'] as const).map((variant) => compare({ ...stream, variant }));
      figures.push(...(await Promise.all(variants)));
    }
    return figures.flat();
  },
} satisfies Benchmark;
