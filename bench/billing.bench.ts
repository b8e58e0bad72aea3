import { claude } from '../test/agents/claude-code/driver';
import { codex } from '../test/agents/codex/driver';
import type { Driver } from '../test/agents/suite/driver';
import { conversationSet, hasConversations } from '../test/harness/corpus';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { billOf, claimed, ledgerFigures, named, savingOf } from './billing/figures';
import { drawLong } from './billing/long';
import { predicted } from './billing/predict';
import { play, type Played, type Stream } from './billing/stream';

// Long conversations, alone and under `lean`. docs/evidence/billing.md gives the method. To keep the agents off the network:
//   node test/harness/offline.mjs npm run bench -- billing

const conversationsPerAgent = 4;

/** These two levers wait on the real clock, so they cannot act on the simulated one. */
const settings = { preset: 'lean', 'levers.idle': 'off', 'levers.polling': 'off' };

function countsOf({ bills }: Played): Figure[] {
  return (['requests', 'compactions'] as const).map((what) => ({
    what,
    value: bills.reduce((sum, bill) => sum + bill[what], 0),
    unit: what,
  }));
}

async function compare(driver: Driver, set: string): Promise<Figure[]> {
  const stream: Stream = {
    driver,
    variant: 'paused',
    conversations: drawLong(conversationSet(set), conversationsPerAgent),
  };
  const [alone, lean] = await Promise.all([play(stream), play({ ...stream, settings })]);
  const { usd, pessimisticUsd } = predicted(alone, settings);
  const byConversation = alone.bills.map((bill, at): Figure => ({
    what: `bill of conversation ${at + 1}`,
    value: lean.bills[at]?.usd ?? NaN,
    unit: '$',
    baseline: { what: "the agent's alone", value: bill.usd },
  }));
  return named(driver.agent, [
    ...named('alone', [...countsOf(alone), { what: 'bill', value: billOf(alone), unit: '$' }]),
    ...named('lean', [...countsOf(lean), ...byConversation, ...ledgerFigures(lean, alone)]),
    { what: 'billed saving', value: savingOf(lean, alone), unit: '%', mustReach: { atLeast: 10 } },
    ...claimed('predicted saving', usd, billOf(alone) - billOf(lean)),
    { what: 'predicted saving, pessimistic', value: pessimisticUsd, unit: '$' },
  ]);
}

export default {
  onRequest: true,
  async run() {
    if (!hasConversations) throw new Skipped('set ECONOMIZER_CONVERSATIONS to the folder with the archives');
    return [...(await compare(claude, 'claude-code-recent')), ...(await compare(codex, 'codex'))];
  },
} satisfies Benchmark;
