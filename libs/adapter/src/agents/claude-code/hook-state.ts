import type { RawCall } from '@economizer/traces/capture/call';
import { contentOf, type Fields, list, name, text } from '@economizer/traces/fields';
import { claudeCall } from '@economizer/traces/readers/claude-call';

/** What the plugin has reported about one conversation. */
export class HookState {
  transcript?: string;
  hasMod = false;
  /** Whether it reports tool calls. If not, the loop guard reads them in the transcript. */
  reportsSteps = false;
  /** The ids of calls that a command hook has reported as failed. The hook that follows the step does not say. */
  readonly failed = new Set<unknown>();
  private readonly seen = new Set<unknown>();

  /** A step's calls, but for those that another copy of the plugin has reported. */
  newCalls(step: Fields): RawCall[] {
    const calls = list(step.tool_calls).filter(({ tool_use_id: id }) => !this.seen.has(id) && this.seen.add(id));
    return calls.map((call) => {
      const isError = call.is_error === true || this.failed.delete(call.tool_use_id) || undefined;
      return {
        ...claudeCall(text(call.tool_name) ?? '', call.tool_input, contentOf(call.tool_response), isError),
        cwd: text(step.cwd),
        subagent: name(step.agent_id),
      };
    });
  }
}
