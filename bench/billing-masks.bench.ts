import { claude } from '../test/agents/claude-code/driver';
import { codex } from '../test/agents/codex/driver';
import type { Benchmark, Figure } from './benchmark';
import { billOf, ledgerFigures, named, savingOf } from './billing/figures';
import { play, type Stream } from './billing/stream';
import { readWorkload, scripted } from './billing/workload';

// Short runs under the paper preset and our default. docs/evidence/billing.md gives the method.

async function compare(stream: Stream): Promise<Figure[]> {
  const [alone, paper, ours] = await Promise.all([
    play(stream),
    play({ ...stream, settings: { preset: 'paper' } }),
    play({ ...stream, settings: { preset: 'default' } }),
  ]);
  const compared = (what: string, from: number): Figure => ({
    what,
    value: savingOf(ours, alone, from),
    unit: '%',
    baseline: { what: "the paper preset's", value: savingOf(paper, alone, from) },
  });
  return named(`${stream.driver.agent}, ${stream.variant}`, [
    { what: 'the agent alone, bill', value: billOf(alone), unit: '$' },
    ...named('paper preset', ledgerFigures(paper, alone)),
    ...named('our default', ledgerFigures(ours, alone)),
    compared('our billed saving', 0),
    compared('our billed saving in the second half', stream.conversations.length / 2),
  ]);
}

export default {
  onRequest: true,
  async run() {
    const workload = readWorkload();
    const figures: Figure[] = [];
    for (const [driver, shapes] of [
      [claude, workload['claude-code']],
      [codex, workload.codex],
    ] as const) {
      for (const variant of ['headless', 'paused'] as const) {
        const conversations = shapes.map((shape) => scripted(shape, variant));
        figures.push(...(await compare({ driver, variant, conversations })));
      }
    }
    return figures;
  },
} satisfies Benchmark;
