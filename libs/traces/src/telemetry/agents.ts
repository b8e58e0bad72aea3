import { sideThreads } from '@economizer/contracts/side-threads';
import type { TaskHeader, Usage } from '@economizer/contracts/trace';
import { type Fields, name, text } from '../fields';
import { asInReplies } from '../readers/claude-totals';
import { geminiUsage } from '../readers/gemini';
import type { RequestFacts } from '../readers/request';
import { disjointUsage, inclusiveUsage } from '../readers/usage';

// What each agent's log records mean. An attribute that is not named here or in `observations.ts` is never kept.

export type Meaning =
  | { type: 'prompt' }
  | { type: 'request'; model: unknown; usage: Usage; facts: RequestFacts }
  | { type: 'call'; tool: unknown; success: unknown; outputChars: unknown; subagent?: string }
  | { type: 'compaction'; before: unknown; after: unknown };

export interface Dialect {
  agent: string;
  /** The attribute with the conversation's id. */
  conversation: string;
  header(record: Fields): Pick<TaskHeader, 'mode' | 'agentVersion' | 'billing'>;
  /** Undefined for a record that is of no use, or another agent's. */
  read(record: Fields): Meaning | undefined;
}

function claudeThread({ query_source: source, agent_id: id }: Fields): string | undefined {
  const purpose = text(source) ?? 'main';
  if (/^(?:main|sdk|repl_main_thread)/.test(purpose)) return undefined;
  if (purpose === 'compact') return sideThreads.compaction;
  return /^(?:agent|subagent)(?::|$)/.test(purpose) ? (name(id) ?? 'subagent') : sideThreads.unlisted;
}

const claudeCode: Dialect = {
  agent: 'claude-code',
  conversation: 'session.id',
  header: (record) => ({
    // An editor drives Claude Code without a terminal, too.
    mode:
      record['terminal.type'] === 'non-interactive' && !/^claude-/.test(text(record['app.entrypoint']) ?? '')
        ? 'headless'
        : 'interactive',
    agentVersion: name(record['service.version']),
  }),
  read(record) {
    switch (record['event.name']) {
      case 'user_prompt':
        return { type: 'prompt' };
      case 'api_request': {
        const { input_tokens: input, cache_read_tokens: read, cache_creation_tokens: written } = record;
        const usage = disjointUsage(input, read, written, record.output_tokens, record.cache_creation_1h_tokens);
        const { speed, effort, 'anthropic.provider': provider } = record;
        const facts = {
          subagent: claudeThread(record),
          speed: speed === 'normal' ? undefined : speed,
          provider: provider === 'firstParty' ? undefined : provider,
          effort,
          usd: Number(text(record.cost_usd)) || record.cost_usd,
        };
        return { type: 'request', model: asInReplies(text(record.model) ?? ''), usage, facts };
      }
      case 'tool_result': {
        const { tool_name: tool, success, tool_result_size_bytes: outputChars } = record;
        return { type: 'call', tool, success, outputChars, subagent: name(record.agent_id) };
      }
      case 'compaction':
        return record.success === 'false'
          ? undefined
          : { type: 'compaction', before: record.pre_tokens, after: record.post_tokens };
    }
    return undefined;
  },
};

const codex: Dialect = {
  agent: 'codex',
  conversation: 'conversation.id',
  header: (record) => ({
    mode: /^codex_(?:exec|sdk)/.test(text(record.originator) ?? '') ? 'headless' : 'interactive',
    agentVersion: name(record['app.version']),
    billing: /^chatgpt/i.test(text(record.auth_mode) ?? '') ? 'subscription' : undefined,
  }),
  read(record) {
    switch (record['event.name']) {
      case 'codex.user_prompt':
        return { type: 'prompt' };
      case 'codex.sse_event': {
        const { input_token_count: prompt, cached_token_count: read, cache_write_token_count: written } = record;
        const { model, service_tier: tier, model_reasoning_effort: effort } = record;
        const usage = inclusiveUsage(prompt, read, written, record.output_token_count);
        return { type: 'request', model, usage, facts: { tier: tier === 'fast' ? 'priority' : tier, effort } };
      }
      case 'codex.tool_result':
        // In code mode the model sees a script's result, and not those of the calls within it.
        return text(record.call_id)?.startsWith('exec-')
          ? undefined
          : { type: 'call', tool: record.tool_name, success: record.success, outputChars: text(record.output)?.length };
    }
    return undefined;
  },
};

/** Of a record `gemini_cli.api_response`. */
export function geminiResponseUsage(record: Fields): Usage {
  const kinds = { input: 'input', tool: 'tool', cached: 'cached_content', output: 'output', thoughts: 'thoughts' };
  return geminiUsage(
    Object.fromEntries(Object.entries(kinds).map(([kind, key]) => [kind, record[`${key}_token_count`]])),
  );
}

const geminiThreads = new Map([
  ['subagent', 'subagent'],
  ['utility_compressor', sideThreads.compaction],
]);

const gemini: Dialect = {
  agent: 'gemini',
  conversation: 'session.id',
  header: ({ interactive }) => ({ mode: interactive === true ? 'interactive' : 'headless' }),
  read(record) {
    switch (record['event.name']) {
      case 'gemini_cli.user_prompt':
        return { type: 'prompt' };
      case 'gemini_cli.api_response': {
        const role = text(record.role) ?? 'main';
        const subagent = role === 'main' ? undefined : (geminiThreads.get(role) ?? sideThreads.unlisted);
        return { type: 'request', model: record.model, usage: geminiResponseUsage(record), facts: { subagent } };
      }
      case 'gemini_cli.tool_call':
        return {
          type: 'call',
          tool: record.function_name,
          success: record.success,
          outputChars: record.content_length,
        };
      case 'gemini_cli.chat_compression':
        return { type: 'compaction', before: record.tokens_before, after: record.tokens_after };
    }
    return undefined;
  },
};

export const dialects = [claudeCode, codex, gemini];
