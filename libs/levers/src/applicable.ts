import type { SimulatedTask } from '@economizer/simulation/simulation';
import { leverNamed, levers } from './registry';

/** The agents that have an adapter. A harness of any other name applies values itself. */
const adapted = ['claude-code', 'codex', 'copilot', 'gemini', 'opencode', 'pi'];

export function isTakenBy(agent: string, name: string): boolean {
  const { agents = {} } = leverNamed(name) ?? {};
  return !adapted.includes(agent) || agent in agents || '*' in agents;
}

/** Why a live adapter would have left a lever alone in a recorded task, as advice to its user. */
export function adviceOn(name: string, recorded: SimulatedTask): string | undefined {
  return leverNamed(name)?.advice?.(recorded);
}

/** Whether a live adapter could have applied a lever to a recorded task, as far as its trace tells. */
export function wouldApply(name: string, recorded: SimulatedTask): boolean {
  const { agent, assignment } = recorded.task;
  const { agents = {} } = leverNamed(name) ?? {};
  return Object.hasOwn(agents, agent) && !assignment?.skipped?.[name] && adviceOn(name, recorded) === undefined;
}

/** Those of these values that would have been applied, and whose effect can be simulated. */
export function applicableValues(
  values: Record<string, string | undefined>,
  recorded: SimulatedTask,
): Record<string, string> {
  return Object.fromEntries(
    levers.flatMap(({ name, simulate }) => {
      const value = values[name];
      return simulate && value !== undefined && wouldApply(name, recorded) ? [[name, value]] : [];
    }),
  );
}

/** What today's version of the task's agent does by itself, for the levers that would have been applied. */
export function defaultValues(recorded: SimulatedTask): Record<string, string> {
  const defaults = levers.map(
    ({ name, agents }) =>
      [name, wouldApply(name, recorded) ? agents[recorded.task.agent]?.agentDefault?.() : undefined] as const,
  );
  return applicableValues(Object.fromEntries(defaults), recorded);
}
