import { hashOf } from '@economizer/contracts/hash';
import type { CallKind } from '@economizer/contracts/trace';
import { parseJson } from '@economizer/format/json';
import type { RawCall } from '../capture/call';
import { exceptionLine, linesOf, shellComplaint } from '../digest/failure';
import { count, type Fields, fields, list, name, text } from '../fields';
import type { Format } from './format';
import type { Recording } from './recording';
import { disjointUsage, shareOf } from './usage';

/** SWE-agent's own commands; any other action is a shell line. */
const ownCommands: [RegExp, CallKind][] = [
  [/^(?:open|goto|scroll_up|scroll_down|filemap|str_replace_editor view)\b/, 'read'],
  [/^(?:find_file|search_dir|search_file)\b/, 'search'],
  [/^(?:edit|insert|create|str_replace_editor)\b/, 'edit'],
  [/^(?:submit|exit_\w+)\b/, 'other'],
];
const failedEdit = /^(?:Your proposed edit has introduced|No replacement was performed|Text .* not found|Error)/;

const unpacked = (value: unknown): Fields => fields(typeof value === 'string' ? parseJson(value) : value);

function callOf(step: Fields): RawCall {
  const action = text(step.action)?.trim() ?? '';
  const output = text(step.observation) ?? '';
  const kind = ownCommands.find(([pattern]) => pattern.test(action))?.[1];
  if (kind === undefined) {
    // No exit code is recorded, so only an output that ends in an error shows a failure.
    const last = linesOf(output.slice(-2_000)).findLast(Boolean) ?? '';
    const failed = exceptionLine.test(last) || shellComplaint.test(last);
    return { tool: 'bash', input: action, output, status: failed ? 'failed' : 'ok' };
  }
  const named = /^(?:open|create|str_replace_editor \w+) ["']?([^\s"']+)/.exec(action)?.[1];
  const path = named ?? text(unpacked(step.state).open_file)?.replace(/^n\/a$/, '/');
  const status = kind === 'edit' && failedEdit.test(output) ? 'failed' : 'ok';
  return { tool: /^\w+/.exec(action)?.[0] ?? '', kind, input: { path, action }, output, status };
}

function read(trajectory: Fields, recording: Recording): void {
  const steps = list(trajectory.trajectory);
  const info = fields(trajectory.info);
  const stats = fields(info.model_stats);
  const model = fields(fields(unpacked(trajectory.replay_config).agent).model).name;
  recording.conversation = hashOf(
    steps.map((step) => [step.response, step.action]),
    stats,
  );
  recording.agentVersion = name(info.swe_agent_version);
  recording.mode = 'headless';
  recording.startIn(text(unpacked(steps[0]?.state).working_dir));
  steps.forEach((step, index) => {
    // Only totals are recorded, with no word of the cache.
    const share = (total: unknown): number => shareOf(count(total), steps.length, index);
    recording.request(model, disjointUsage(share(stats.tokens_sent), 0, 0, share(stats.tokens_received)));
    recording.lacks('shared-out');
    recording.call(callOf(step));
  });
  recording.close(info.exit_status === 'submitted' ? 'completed' : 'interrupted');
}

export const sweAgent: Format = {
  agent: 'swe-agent',
  recognises: ({ trajectory, history }) => Array.isArray(trajectory) && Array.isArray(history),
  open: (recording) => ({ read: (trajectory) => read(trajectory, recording) }),
};
