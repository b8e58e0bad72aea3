import { codex } from '../test/agents/codex/driver';
import type { Benchmark } from './benchmark';
import { billOf, ledgerFigures, named, savingOf } from './billing/figures';
import { play, type Stream } from './billing/stream';
import { readWorkload, scripted } from './billing/workload';

// Headless Codex alone and under `flex`. docs/evidence/billing.md gives the method.

/** No mask and no control, so that the whole difference is the tier's. */
const settings = { 'levers.flex': 'on', 'levers.tools': 'off', 'ledger.controlShare': 0 };

export default {
  onRequest: true,
  async run() {
    const stream: Stream = {
      driver: codex,
      variant: 'headless',
      conversations: readWorkload().codex.map((shape) => scripted(shape, 'headless')),
      refusesFlex: (conversation) => conversation % 5 === 4,
    };
    const [alone, flex] = await Promise.all([play(stream), play({ ...stream, settings })]);
    const refused = flex.bills.filter(({ refusals }) => refusals > 0).length;
    return [
      { what: 'the agent alone, bill', value: billOf(alone), unit: '$' },
      ...named('flex', ledgerFigures(flex, alone)),
      { what: 'refused partway', value: refused, unit: 'tasks', mustReach: { atLeast: flex.bills.length / 5 } },
      { what: 'billed saving', value: savingOf(flex, alone), unit: '%', mustReach: { atLeast: 40 } },
    ];
  },
} satisfies Benchmark;
