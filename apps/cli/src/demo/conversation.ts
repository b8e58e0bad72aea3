import type { Policy } from '@economizer/contracts/policy';
import type { TracePart } from '@economizer/contracts/trace';
import { launch } from './launch';
import { agents, type Project } from './projects';
import type { Run } from './run';
import type { Start } from './task';

const minuteMs = 60_000;

/**
 * How a made-up person works with an agent. These numbers are chosen so that the bill divides about as that of public
 * conversations does: 60% cache reads, 15% cache misses, and for Codex a tenth on polls.
 */
const habits = {
  sizes: { systemTokens: 18_000, outputTokens: 600 },
  prompts: { least: 10, most: 16 },
  turns: { least: 6, most: 16 },
  readChars: 16_000,
  /** The shares of prompts that follow a break of up to an hour, and a longer one. */
  shortBreaks: 0.07,
  longBreaks: 0.05,
  /** A share of turns. */
  missesWithoutPause: 0.009,
  /** The share of Codex's prompts with a slow command, and how often it then asks whether that has ended. */
  slowCommands: 0.3,
  polls: 6,
};

/** Only Anthropic names a cause. */
const statedCauses = ['messages_changed', 'system_changed', 'tools_changed', undefined];

/** A long interactive conversation, a task for each prompt. It ends before `endsBy`. */
export function playConversation(
  project: Project,
  policy: Policy | undefined,
  random: () => number,
  { conversation, startedAt, endsBy }: Start & { endsBy: number },
): TracePart[] {
  const { agent, mode, extension } = project;
  const { tools } = agents[agent];
  const { run, plan, assignment } = launch(project, policy, random, { ...habits.sizes, startedAt });
  const between = ({ least, most }: { least: number; most: number }): number =>
    least + Math.floor(random() * (most - least + 1));
  const header = { agent, mode, conversation, source: policy ? 'live' : 'import', assignment } as const;
  const tasks: TracePart[] = [];

  for (let prompts = between(habits.prompts); prompts > 0 && run.at < endsBy - 60 * minuteMs; prompts--) {
    const task = { ...header, prompt: tasks.length, startedAt: run.at };
    run.resume();
    for (let turns = between(habits.turns); turns > 0; turns--) {
      if (random() < habits.missesWithoutPause)
        run.loseCache(agent === 'codex' ? undefined : statedCauses[Math.floor(random() * statedCauses.length)]);
      const kind = turns > 2 ? 'read' : 'edit';
      const paths = [`src/module_${between({ least: 1, most: 400 })}.${extension}`];
      const outputChars = kind === 'read' ? Math.round(habits.readChars * random()) : 200;
      run.turn({ tool: tools[kind], kind, status: 'ok', paths, outputChars });
    }
    if (agent === 'codex' && random() < habits.slowCommands) poll(run, plan.values.polling ? 1 : habits.polls);
    run.turn();
    const end = { at: run.at, reason: 'completed' } as const;
    // Nobody returns after the last prompt, and what is sent in that pause is paid for too.
    if (prompts === 1) run.pause(endsBy - run.at);
    tasks.push({ task, capture: 'synthetic', from: 0, events: run.events.splice(0), end });
    if (prompts > 1) run.pause(pauseMs(random));
  }
  return tasks;
}

function poll(run: Run, times: number): void {
  for (let left = times; left > 0; left--)
    run.turn({ tool: 'write_stdin', kind: 'other', status: 'ok', outputChars: 100, polled: true });
}

function pauseMs(random: () => number): number {
  const draw = random();
  const [least, most] =
    draw < habits.longBreaks ? [60, 180] : draw < habits.longBreaks + habits.shortBreaks ? [5, 60] : [0.3, 4];
  return Math.round((least + (most - least) * random()) * minuteMs);
}
