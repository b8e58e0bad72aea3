import type { RawCall } from '../capture/call';
import { fields } from '../fields';

/** The agents' tools that wait for a command or a subagent, or fetch what it has printed since. */
const pollingTools =
  /^(?:wait|wait_agent|TaskOutput|BashOutput|AgentOutputTool|read_(?:bash|powershell|agent|background_output))$/;

/** Whether a call only asks after something that was started earlier. */
export function onlyPolls({ tool, input }: Pick<RawCall, 'tool' | 'input'>): boolean {
  if (tool !== 'write_stdin') return pollingTools.test(tool);
  // In Codex's code mode, the input is the script that made the call.
  return typeof input === 'string' ? !/\bchars["']?\s*:\s*(?!\s|""|''|``)/.test(input) : !fields(input).chars;
}
