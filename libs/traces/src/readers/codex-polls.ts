import { parseJson } from '@economizer/format/json';
import { contentOf, type Fields, fields, text } from '../fields';
import { onlyPolls } from './polling';

const runningScript = /^Script running with cell ID (\w+)/;
const noNewOutput = /Output:\s*$|"output":""/;

interface Call {
  tool: string;
  /** A script, or the arguments as JSON. */
  input: string;
}

/** Follows a Codex transcript, to tell when the model does nothing but ask after a command that is still running. */
export class Polls {
  private readonly calls = new Map<unknown, Call>();
  /** The numbers of the commands that have ended. */
  private readonly ended = new Set<string>();
  /** The scripts that run a command and have outlasted their call. */
  private readonly scripts = new Set<string | undefined>();
  private endedBeforeTurn = 0;
  /** For each call since the last request, a test of whether it is a poll whose command still runs. */
  private answered: (() => boolean)[] = [];
  private polled = new Set<string>();
  private polledBefore = new Set<string>();

  get isWaiting(): boolean {
    return this.answered.length > 0 && this.answered.every((isWaiting) => isWaiting());
  }

  /** A request has been let through. */
  requested(): void {
    [this.answered, this.polledBefore, this.polled] = [[], this.polled, new Set()];
    this.endedBeforeTurn = this.ended.size;
  }

  read(payload: Fields): void {
    const { type, call_id: id, name, input = payload.arguments, output } = payload;
    const item = fields(payload.item);
    if (type === 'function_call' || type === 'custom_tool_call')
      this.calls.set(id, { tool: text(name) ?? '', input: text(input) ?? '' });
    else if (type === 'function_call_output' || type === 'custom_tool_call_output') {
      const call = this.calls.get(id);
      this.calls.delete(id);
      this.answered.push((call && this.waitOf(call, contentOf(output))) ?? (() => false));
    } else if (type === 'item_completed' && item.type === 'CommandExecution') this.ended.add(String(item.process_id));
    // A person, or another agent, has something to say.
    else if (type === 'turn_aborted' || type === 'agent_message' || payload.role === 'user')
      this.answered.push(() => false);
  }

  /** Undefined for a call that gives no reason to wait. */
  private waitOf({ tool, input }: Call, shown: string): (() => boolean) | undefined {
    const [, script] = runningScript.exec(shown) ?? [];
    if (tool === 'wait') {
      // A script names no command by number, so the end of any one counts.
      return () => this.scripts.has(script) && this.ended.size === this.endedBeforeTurn;
    }
    const tools = tool === 'exec' ? (input.match(/(?<=\btools\.)\w+/g) ?? []) : [tool];
    if (script !== undefined && tools.some((each) => /^(exec_command|write_stdin)$/.test(each)))
      this.scripts.add(script);

    const commands = input.match(/(?<=\bsession_id["']?\s*:\s*)\d+/g) ?? [];
    const isPoll =
      tools.every((each) => each === 'write_stdin') &&
      onlyPolls({ tool: 'write_stdin', input: tool === 'exec' ? input : parseJson(input) });
    if (!isPoll || commands.length === 0) return undefined;
    for (const command of commands) this.polled.add(command);
    // One poll that brings output may be all that the model wanted, as of a server that has started.
    const isRepeated = commands.every((command) => this.polledBefore.has(command));
    if (!isRepeated && !noNewOutput.test(shown)) return undefined;
    return () => !commands.some((command) => this.ended.has(command));
  }
}
