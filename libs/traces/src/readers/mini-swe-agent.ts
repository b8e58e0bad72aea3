import { hashOf } from '@economizer/contracts/hash';
import type { RawCall } from '../capture/call';
import { contentOf, type Fields, fields, integer, isFields, list, name, text, time } from '../fields';
import type { Format } from './format';
import type { Recording } from './recording';
import { openAiUsage } from './usage';

const actionStart = /```(?:bash|mswea_bash_command)[^\S\n]{0,80}\n/;

function commandsOf(reply: Fields): string[] {
  const { actions } = fields(reply.extra);
  if (Array.isArray(actions)) return list(actions).map(({ command }) => text(command) ?? '');
  const commands: string[] = [];
  let rest = contentOf(reply.content);
  for (let start = actionStart.exec(rest); start; start = actionStart.exec(rest)) {
    const end = rest.indexOf('\n```', start.index + start[0].length - 1);
    if (end < 0) break;
    commands.push(rest.slice(start.index + start[0].length, end).trim());
    rest = rest.slice(end + '\n```'.length);
  }
  return commands;
}

/** The call that a message of the harness answers. Without a command, the message is the harness's refusal. */
function callOf(command: string | undefined, message: Fields): RawCall {
  const extra = fields(message.extra);
  const shown = contentOf(message.content ?? message.output);
  const call: RawCall = { tool: 'bash', input: { command }, output: shown, outputChars: shown.length };
  const head = /^<returncode>(-?\d{1,9})<\/returncode>\n(?:<output>\n)?/.exec(shown);
  if (head || 'returncode' in extra) {
    call.exitCode = integer(extra.returncode) ?? Number(head?.[1]);
    call.output = text(extra.raw_output) ?? shown.slice(head?.[0].length, shown.lastIndexOf('</output'));
  } else if (command === undefined) {
    Object.assign(call, { input: { shown }, status: 'refused' });
  } else if (/^The last command <command>[^]*<\/command> timed out/.test(shown)) {
    Object.assign(call, { output: 'The command timed out.', status: 'failed' });
  }
  return call;
}

const responseOf = (message: Fields): Fields => fields(fields(message.extra).response ?? message);

function read(trajectory: Fields, recording: Recording): void {
  const info = fields(trajectory.info);
  const config = fields(info.config);
  const messages = list(trajectory.messages);
  const isReply = (message: Fields): boolean => message.role === 'assistant' || message.object === 'response';
  const first = responseOf(messages.find(isReply) ?? {});

  recording.instance = name(trajectory.instance_id);
  // A trajectory has no id of its own.
  recording.conversation = hashOf(recording.instance, first.id ? [first.id, first.created] : messages);
  recording.agentVersion = name(info.mini_version);
  recording.mode = 'headless';
  recording.machine.image = text(fields(config.environment).image);
  recording.startIn(text(fields(config.environment).cwd));

  /** Of the latest reply, and not yet answered. Undefined before the first. */
  let commands: string[] | undefined;
  let at: number | undefined;
  for (const message of messages) {
    const response = responseOf(message);
    const { interrupt_type: interrupt, actions } = fields(message.extra);
    if (isReply(message) || isFields(response.usage)) {
      at = time(response.created ?? response.created_at);
      recording.request(response.model ?? fields(config.model).model_name, openAiUsage(fields(response.usage)), {
        at,
        tier: response.service_tier,
        usd: fields(message.extra).cost,
      });
    }
    if (isReply(message)) {
      commands = commandsOf(message);
      // Before version 2, a reply had to hold exactly one command.
      if (actions === undefined && commands.length > 1) commands = [];
    } else if (interrupt === 'FormatError' || (commands && message.role !== 'exit' && interrupt === undefined)) {
      recording.call({ ...callOf(commands?.shift(), message), at });
    }
  }
  const status = text(info.exit_status) ?? 'Limits';
  recording.close(status === 'Submitted' ? 'completed' : /Limits|Interrupt/.test(status) ? 'interrupted' : 'error');
}

export const miniSweAgent: Format = {
  agent: 'mini-swe-agent',
  recognises: (trajectory) =>
    Array.isArray(trajectory.messages) &&
    (text(trajectory.trajectory_format)?.startsWith('mini-swe-agent') ?? 'exit_status' in fields(trajectory.info)),
  open: (recording) => ({ read: (trajectory) => read(trajectory, recording) }),
};
