// Part of the mod: what the levers' parts do to the agent.
import type { Engine, Result } from '../engine';
import { ask, parts, put } from './host';
import type { AgentCalls } from './levers';

/** Runs a compaction, and tells the host what its summary cost. One that `isAside` runs beside the main thread. */
export async function summarise($: Engine, compact: () => Promise<Result>, isAside = false): Promise<Result> {
  const [model, { promptCache }] = await Promise.all([$.session.model(), $.session.usage()]);
  const told = isAside ? undefined : parts;
  await told?.tell((part) => part.onSummary?.(true));
  const result = await compact().finally(() => told?.tell((part) => part.onSummary?.(false)));
  const { usage } = result;
  const isApart = told?.isMovedFrom(model);
  if (usage) await ask($, 'Compacted', { summary: { model, usage, ttl: promptCache?.ttl }, isApart });
  return result;
}

export async function callsOf($: Engine): Promise<AgentCalls> {
  return {
    startModel: await $.session.model(),
    ask: (event, message) => ask($, event, message),
    usage: (of) => $.session.usage(of),
    model: () => $.session.model(),
    now: () => $.clock.now(),
    after: (ms, work) => $.clock.after(ms, () => void work().catch(() => undefined)),
    complete: (request) => $.model.complete({ ...request, from: {} }),
    compact: (instructions) =>
      summarise($, () => $.session.compact({ instructions })).then(
        ({ skip }) => skip === undefined,
        () => false,
      ),
    setVariable: (name, value) => put($, name, value),
    log: (text) => $.ui.log(text),
    status: (text) => $.ui.status(text),
  };
}
