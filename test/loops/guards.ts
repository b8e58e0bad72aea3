import type { Digest } from '@economizer/contracts/digest';
import type { LoopSettings } from '@economizer/contracts/loops';
import type { Mode } from '@economizer/contracts/names';
import type { Audience } from '@economizer/contracts/policy';
import { type Settings, settingsSchema } from '@economizer/contracts/settings';
import type { CallEvent, TaskHeader } from '@economizer/contracts/trace';
import { noUsage } from '@economizer/pricing/usage';
import { loopJudge } from '@economizer/loops/learner';
import { serveLoops } from '@economizer/loops/serve';
import { InMemory } from '@economizer/policy/memory';
import { digestOf } from '@economizer/traces/digest/digest';

export const actor = { id: 'fleet', trusted: true };
let conversations = 0;

/** A task of so many turns, with its calls in the last. */
export function taskOf(turns: number, success = true, header: Partial<TaskHeader> = {}, calls: CallEvent[] = []) {
  const task = {
    agent: 'pi',
    mode: 'headless',
    source: 'live',
    conversation: `c${conversations++}`,
    prompt: 0,
    ...header,
  };
  const requests = Array(turns).fill({ type: 'request', model: 'm', usage: noUsage() });
  return { task: task as TaskHeader, events: [...requests, ...calls], end: { reason: 'completed' as const }, success };
}

export const runOf = (...args: Parameters<typeof taskOf>): Digest => digestOf(taskOf(...args), actor);

/** The loop-judge of one repository, in memory. */
export function learning(loops: Partial<LoopSettings> = {}) {
  const settings: Settings = settingsSchema.parse({ loops });
  const memory = new InMemory([loopJudge], settings);
  return {
    memory,
    learn(...digests: Digest[]) {
      for (const digest of digests) memory.add({ type: 'task-closed', digest });
      return this;
    },
    serve: (audience: Partial<Audience> = {}, modelAvailable = false) =>
      serveLoops(memory.section(loopJudge), {
        audience: { repo: 'example.com/a/b', agent: 'pi', mode: 'headless', ...audience },
        settings,
        prior: undefined,
        modelAvailable,
      }),
  };
}

/** The guard after successful runs of these lengths. */
export function guardOf(turns: number[], loops: Partial<LoopSettings> = {}, mode: Mode = 'headless') {
  return learning(loops)
    .learn(...turns.map((each) => runOf(each, true, { mode })))
    .serve({ mode }).guard!;
}
