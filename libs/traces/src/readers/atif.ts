import { hashOf } from '@economizer/contracts/hash';
import type { RawCall } from '../capture/call';
import { commandOf, filesOf } from '../capture/tools';
import { contentOf, type Fields, fields, integer, isFields, list, name, text, time } from '../fields';
import { claudeCall } from './claude-call';
import { codexCall } from './codex-call';
import type { Format } from './format';
import { instanceOf } from './instance';
import type { Recording } from './recording';
import { inclusiveUsage, tokensOfDefinition } from './usage';

const agentNames = new Map([
  ['gemini-cli', 'gemini'],
  ['copilot-cli', 'copilot'],
  ['codex-cli', 'codex'],
]);
const topFolder =
  /(?:^|[\s'"])(\/(?!(?:bin|dev|etc|home|lib|opt|proc|root|sys|tmp|usr|var|Users)\b)[\w.-]+)(?=[/\s]|$)/;

/** Benchmarks keep the repository in a top folder of its own, such as `/testbed`. */
function likelyRoot(steps: readonly Fields[]): string | undefined {
  for (const step of steps) {
    for (const call of list(step.tool_calls)) {
      const input = fields(call.arguments);
      const root = topFolder.exec(
        filesOf(input)[0] ?? /\b(?:cd|ls|find) +\S+/.exec(commandOf(input) ?? '')?.[0] ?? '',
      )?.[1];
      if (root !== undefined) return root;
    }
  }
  return undefined;
}

/** ATIF passes on each agent's own wording of a result. */
function callOf(agent: string, call: Fields, result: Fields): RawCall {
  const tool = text(call.function_name) ?? '';
  const output = contentOf(result.content);
  const { is_error: flag, tool_result_is_error: isError = flag, exit_code: exitCode } = fields(result.extra);
  if (agent === 'claude-code') return claudeCall(tool, call.arguments, output, isError === true || undefined);
  if (agent === 'codex') return codexCall(tool, call.arguments, output);
  return { tool, input: call.arguments, output, exitCode: integer(exitCode), status: isError ? 'failed' : undefined };
}

function readStep(step: Fields, model: unknown, recording: Recording, subagent: string | undefined): void {
  const at = time(step.timestamp);
  if (isFields(step.metrics)) {
    const { prompt_tokens: prompt, cached_tokens: read, completion_tokens: output } = step.metrics;
    const extra = fields(step.metrics.extra);
    const forAnHour = fields(extra.cache_creation).ephemeral_1h_input_tokens;
    const usage = inclusiveUsage(prompt, read, extra.cache_creation_input_tokens, output, forAnHour);
    recording.request(step.model_name ?? model, usage, {
      at,
      subagent,
      tier: extra.service_tier,
      speed: extra.speed,
      region: extra.inference_geo,
      effort: step.reasoning_effort,
      usd: step.metrics.cost_usd,
    });
  }
  const calls = list(step.tool_calls);
  const results = list(fields(step.observation).results);
  const byCall = new Map<unknown, Fields>(results.map((result, index) => [result.source_call_id ?? index, result]));
  calls.forEach((call, index) => {
    const result = byCall.get(call.tool_call_id) ?? byCall.get(index) ?? {};
    recording.call(Object.assign(callOf(recording.agent, call, result), { at, subagent }));
  });
  const finishes = calls.every((call) => /^(?:finish|submit|mark_task_complete)$/.test(text(call.function_name) ?? ''));
  if (subagent === undefined) recording.endsAs(finishes ? 'completed' : 'interrupted');
}

function readSteps(trajectory: Fields, recording: Recording, thread?: string): void {
  for (const step of list(trajectory.steps)) {
    if (step.source !== 'agent' || step.is_copied_context) continue;
    const subagent = thread ?? (fields(step.extra).is_sidechain ? 'subagent' : undefined);
    readStep(step, fields(trajectory.agent).model_name, recording, subagent);
  }
}

function read(trajectory: Fields, recording: Recording): void {
  const agent = fields(trajectory.agent);
  const steps = list(trajectory.steps);
  const session = name(trajectory.session_id);
  const given = name(text(agent.name)?.toLowerCase()) ?? recording.agent;
  const { cwd, cwds } = fields(agent.extra);

  recording.agent = agentNames.get(given) ?? given;
  recording.agentVersion = agent.version === 'unknown' ? undefined : name(agent.version);
  recording.mode = 'headless';
  recording.instance = session;
  // Every experiment on a benchmark's task would share an id that is only that task's name.
  const isOwnId = session !== undefined && instanceOf(session) === undefined;
  recording.conversation = isOwnId
    ? session
    : hashOf(
        session,
        steps.map((step) => step.metrics ?? step.message),
      );
  recording.startIn(text(Array.isArray(cwds) ? cwds[0] : cwd) ?? likelyRoot(steps));
  recording.offer(
    list(agent.tool_definitions).flatMap((definition) => {
      const tool = name(fields(definition.function).name ?? definition.name);
      return tool === undefined ? [] : { name: tool, tokens: tokensOfDefinition(definition) };
    }),
  );

  recording.begin(time(steps[0]?.timestamp));
  readSteps(trajectory, recording);
  list(trajectory.subagent_trajectories).forEach((each, index) => readSteps(each, recording, `subagent-${index}`));
  recording.close();
}

/** The Agent Trajectory Interchange Format. One file is one headless task. */
export const atif: Format = {
  agent: 'unknown',
  recognises: (trajectory) => /^ATIF/i.test(text(trajectory.schema_version) ?? '') && Array.isArray(trajectory.steps),
  open: (recording) => ({ read: (trajectory) => read(trajectory, recording) }),
};
