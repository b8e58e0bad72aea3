import type { Digest, Turn } from '@economizer/contracts/digest';
import { levers } from '@economizer/levers/registry';
import { currentPrices } from '@economizer/pricing/finder';
import { pricedCost, pricingOf } from '@economizer/pricing/prices';
import { conversationAfter, type ConversationHistory } from '@economizer/simulation/history';
import { type Scenario, Simulation } from '@economizer/simulation/simulation';
import { june, Provider, task } from './tasks';

export const prefixTokens = 20_000;

/** A person's conversation on the 5-minute cache. Each prompt is a pause and the history's sizes at its requests. */
export function conversationOf(prompts: [pauseMinutes: number, ...historyTokens: number[]][], header = {}): Digest[] {
  const provider = new Provider('5m', prefixTokens);
  let at = june;
  return prompts.map(([pause, ...sizes], prompt) => {
    at += pause * 60_000;
    const events = sizes.map((size) => provider.bill('c', (at += 10_000), size, 0));
    return task(events, { conversation: 'c', prompt, mode: 'interactive', ...header });
  });
}

export function simulationOf(recorded: Digest, history: ConversationHistory = {}) {
  return new Simulation(
    { task: recorded, history, maskedTokens: 0, pricing: pricingOf(recorded, currentPrices()) },
    levers,
  );
}

/** A whole conversation's requests in a scenario, or without our levers where none is given. */
export const played = (tasks: readonly Digest[], scenario?: Partial<Scenario>): Turn[] =>
  playedTasks(tasks, scenario).flatMap(({ turns }) => turns);

export function playedTasks(tasks: readonly Digest[], scenario?: Partial<Scenario>): Digest[] {
  let history: ConversationHistory = {};
  return tasks.map((each) => {
    const simulation = simulationOf(each, history);
    const turns = simulation.stages('test', scenario ?? simulation.withoutLevers).at(-1)!.after;
    history = conversationAfter(history, each, simulation.carried);
    return { ...each, turns: [...turns] };
  });
}

export const savingOf = (tasks: readonly Digest[], scenario?: Partial<Scenario>) =>
  pricedCost(tasks.flatMap(({ turns }) => turns)) - pricedCost(played(tasks, scenario));
