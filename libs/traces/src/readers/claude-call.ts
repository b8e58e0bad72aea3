import type { RawCall } from '../capture/call';

/** Errors that come from trying the call. Claude Code's other `<tool_use_error>`s come from its own rules. */
const attempted = /^(?:String to replace|Found \d+ matches|No changes to make|(?:File|Directory|Path) does not exist)/;
const denied =
  /^(?:The user doesn't want|Permission (?:to use|for this)|Claude requested permissions|This command requires approval|PreToolUse:|\[Request interrupted)/;

/** The tool that starts subagents is `Task` in older versions and in the stream's list of tools. */
export function claudeToolName(tool: string): string {
  return tool === 'Task' ? 'Agent' : tool;
}

/** A Claude Code call, from the result as the model saw it. `isError` is left out where no flag was recorded. */
export function claudeCall(tool: string, input: unknown, result: string, isError?: boolean): RawCall {
  const call: RawCall = { tool: claudeToolName(tool), input, output: result, outputChars: result.length };
  if (isError === false) return call;
  const exit = tool === 'Bash' ? /^(?:Error: )?Exit code (\d{1,9})(?:\n|$)/.exec(result) : null;
  if (exit) return { ...call, output: result.slice(exit[0].length), exitCode: Number(exit[1]), status: 'failed' };
  if (result.startsWith('<tool_use_error>')) {
    const output = result.replace(/<\/?tool_use_error>/g, '');
    return { ...call, output, status: attempted.test(output) ? 'failed' : 'refused' };
  }
  if (isError && denied.test(result)) return { ...call, status: 'refused' };
  return isError || (tool === 'Read' && attempted.test(result)) ? { ...call, status: 'failed' } : call;
}
