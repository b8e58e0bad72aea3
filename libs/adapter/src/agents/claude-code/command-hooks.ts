// The plugin's ordinary hooks, which do what Claude Code does not let the mod do.
import { textForPerson } from '../../conversation/reaction';
import { hookCommand } from '../../host/hook-command';
import type { Answer } from './messages';

/** Tells the host that a command hook has sent the event, and not the mod. */
const prefix = 'Command:';
/** Set for hooks that report each step's tool calls. */
export const stepsVariable = 'ECONOMIZER_TELLS_STEPS';
/** In seconds, for a host that has hung. */
const timeout = 10;

/** The first prompt opens a conversation, so a plain start need not wait for a process. */
const ofPrompts = {
  SessionStart: 'fork|compact',
  PreCompact: 'auto',
  UserPromptSubmit: undefined,
  SessionEnd: undefined,
};
const ofSteps = { PostToolUseFailure: undefined, PostToolBatch: undefined, Stop: undefined };

/**
 * `hooks` of the plugin's `hooks.json`. Even a hook that stands aside costs the start of a shell, so those that follow
 * each step are there only in place of the mod.
 */
export function commandHooks(hasMod: boolean): object {
  const groups = Object.entries({ ...ofPrompts, ...(!hasMod && ofSteps) }).map(([event, matcher]) => {
    const command = hasMod
      ? `[ -z "$ECONOMIZER_MOD" ] || exit 0; ${hookCommand('claude-code', prefix + event)}`
      : hookCommand('claude-code', prefix + event, [`${stepsVariable}=1`]);
    return [event, [{ matcher, hooks: [{ type: 'command', command, timeout }] }]] as const;
  });
  return Object.fromEntries(groups);
}

/** Claude Code's name for the event. Undefined where the mod has sent it. */
export function commandEvent(sent: string): string | undefined {
  return sent.startsWith(prefix) ? sent.slice(prefix.length) : undefined;
}

/** What a command hook prints. */
export function commandOutput(
  event: string,
  { note, stop, capReached, instructions, ...told }: Answer = {},
): object | string | undefined {
  // Whatever this one prints is added to the request for a summary.
  if (event === 'PreCompact') return instructions;
  return {
    ...(note && { hookSpecificOutput: { hookEventName: event, additionalContext: note } }),
    ...((stop ?? capReached) && { continue: false, stopReason: stop ?? capReached }),
    systemMessage: textForPerson(told),
  };
}
