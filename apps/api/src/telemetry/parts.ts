import { hashOf } from '@economizer/contracts/hash';
import type { TracePart } from '@economizer/contracts/trace';
import type { ExportedConversations } from '@economizer/platform/streams/exported';
import type { Observation, ObservedEvent } from '@economizer/traces/telemetry/observations';

/** So that a part always fits a batch. */
const eventsPerPart = 250;

/**
 * Makes trace parts of what one export tells of one conversation. An event belongs to the task of the last prompt
 * before it. `owner` stands for the repository and actor: where those change, another task begins.
 */
export async function partsOf(
  conversations: ExportedConversations,
  owner: string,
  observations: readonly [Observation, ...Observation[]],
): Promise<TracePart[]> {
  const [{ task }] = observations;
  const byPrompt = new Map<number, { startedAt: number; endedAt: number; events: ObservedEvent[] }>();
  await conversations.update(task, (exported) => {
    const told = observations.flatMap(({ at, event }) => (event ? [] : at));
    exported.prompts = [...new Set([...exported.prompts, ...told])].sort((a, b) => a - b);
    byPrompt.clear();
    for (const { at, event } of observations.toSorted((a, b) => a.at - b.at)) {
      if (!event) continue;
      const promptAt = exported.prompts.findLast((each) => each <= at);
      const key = hashOf(owner, promptAt);
      if (!exported.tasks.includes(key)) exported.tasks.push(key);
      const prompt = exported.tasks.indexOf(key);
      const found = byPrompt.get(prompt) ?? { startedAt: promptAt ?? event.at ?? at, endedAt: at, events: [] };
      found.endedAt = at;
      found.events.push(event);
      byPrompt.set(prompt, found);
    }
  });
  return [...byPrompt].flatMap(([prompt, { startedAt, endedAt, events: all }]) =>
    Array.from({ length: Math.ceil(all.length / eventsPerPart) }, (_, at): TracePart => {
      const events = all.slice(at * eventsPerPart, (at + 1) * eventsPerPart);
      const end = { reason: 'completed', at: endedAt } as const;
      return { task: { ...task, prompt, startedAt }, capture: hashOf(events), from: 0, events, end };
    }),
  );
}
