import { sideThreads } from '@economizer/contracts/side-threads';
import { isPlaceholder } from '@economizer/pricing/usage';
import type { RawCall } from '../capture/call';
import { count, type Fields, fields, integer, isFields, list, name, text, time } from '../fields';
import type { Format } from './format';
import type { Recording } from './recording';
import { disjointUsage } from './usage';

/** The call in a message part of type `tool`, once it has finished. */
export function openCodeCall(part: Fields): RawCall | undefined {
  const state = fields(part.state);
  if (state.status !== 'completed' && state.status !== 'error') return undefined;
  // The adapter appends its notes to a result.
  const output = text(state.error ?? state.output)?.slice(0, integer(fields(state.metadata).economizerNoteAt)) ?? '';
  const call: RawCall = { tool: text(part.tool) ?? '', input: state.input, output, at: time(fields(state.time).end) };
  // A call to an unknown or masked tool becomes a call to `invalid`.
  if (part.tool === 'invalid') return { ...call, tool: text(fields(state.input).tool) ?? 'invalid', status: 'refused' };
  if (state.status === 'completed') return { ...call, exitCode: integer(fields(state.metadata).exit) };
  return { ...call, status: /^(?:Error: )?(?:The user |You must read)/.test(output) ? 'refused' : 'failed' };
}

function readMessage(message: Fields, recording: Recording): void {
  const info = fields(message.info);
  const parts = list(message.parts);
  const at = time(fields(info.time).created);
  if (info.role === 'user') {
    const compaction = parts.find(({ type }) => type === 'compaction');
    const trigger = typeof compaction?.auto === 'boolean' && (compaction.auto ? 'auto' : 'manual');
    if (compaction) recording.compaction({ at, trigger });
    else if (!parts.every(({ synthetic }) => synthetic)) {
      recording.begin(at);
      recording.prompted(text(parts[0]?.text)?.trimStart());
    }
    return;
  }
  // A message's own tokens are those of its last step only.
  const steps = parts.filter(({ type }) => type === 'step-finish');
  for (const [step, { tokens, cost }] of (steps.length > 0 ? steps : [info]).entries()) {
    const { input, output, reasoning, cache } = fields(tokens);
    const usage = disjointUsage(input, fields(cache).read, fields(cache).write, count(output) + count(reasoning));
    if (isPlaceholder({ usage })) continue;
    recording.request(info.modelID, usage, {
      at,
      subagent: info.summary === true ? sideThreads.compaction : undefined,
      // A fork copies messages under new ids.
      identity: at === undefined ? undefined : [at, step, info.modelID, usage],
      provider: info.providerID,
      effort: info.variant,
      usd: cost,
    });
  }
  for (const part of parts) {
    const call = part.type === 'tool' ? openCodeCall(part) : undefined;
    if (call) recording.call(call);
    if (call?.tool === 'task') recording.started(fields(fields(part.state).metadata).sessionId);
  }
  if (info.error) recording.endsAs(fields(info.error).name === 'MessageAbortedError' ? 'interrupted' : 'error');
  else recording.endsAs(info.finish === 'stop' ? 'completed' : 'interrupted');
}

function readSession(record: Fields, recording: Recording): void {
  const session = fields(record.info);
  const parent = name(session.parentID);
  recording.conversation = name(session.id);
  recording.agentVersion = name(session.version);
  if (parent !== undefined) recording.thread = { parent, name: recording.conversation ?? 'subagent' };
  // `opencode run` has nobody to ask.
  const asksNobody = list(session.permission).some((rule) => rule.permission === 'question' && rule.action === 'deny');
  if (asksNobody) recording.mode = 'headless';
  recording.startIn(text(session.directory));
  for (const message of list(record.messages)) readMessage(message, recording);
}

/** What `opencode export` prints. Later records may be single finished messages, each `{info, parts}`. */
export const openCode: Format = {
  agent: 'opencode',
  recognises: ({ info, messages }) => isFields(info) && Array.isArray(messages) && 'id' in info && 'projectID' in info,
  open: (recording) => ({ read: (record) => ('messages' in record ? readSession : readMessage)(record, recording) }),
};
