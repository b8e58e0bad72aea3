import { randomUUID } from 'node:crypto';
import { type Protocol, roughTokens, textOf } from './protocol';

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
const errorTypes: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function blockEvents(block: any, index: number) {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

/** Anthropic Messages. */
export const anthropic: Protocol = {
  name: 'anthropic',
  matches: (path) => /\/messages(\/count_tokens)?$/.test(path),
  aside: (path, body) => (path.endsWith('/count_tokens') ? { input_tokens: roughTokens(body) } : undefined),

  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    tools: (body.tools ?? []).map((tool: any) => tool.name),
    system: textOf(body.system),
    messages: body.messages.map((message: any) => ({ role: message.role, text: textOf(message.content) })),
  }),

  answer(request, { text, calls = [], truncated }, billed) {
    const content = [
      ...(text === undefined ? [] : [{ type: 'text', text }]),
      ...calls.map(({ name, input }) => ({ type: 'tool_use', id: newId('toolu'), name, input })),
    ];
    const usage = {
      input_tokens: billed.input,
      cache_read_input_tokens: billed.cacheRead,
      cache_creation_input_tokens: billed.cacheWrite + billed.cacheWrite1h,
      cache_creation: { ephemeral_5m_input_tokens: billed.cacheWrite, ephemeral_1h_input_tokens: billed.cacheWrite1h },
      output_tokens: billed.output,
      ...request.reply?.usageFields,
    };
    const stop = {
      stop_reason: calls.length > 0 ? 'tool_use' : truncated ? 'max_tokens' : 'end_turn',
      stop_sequence: null,
    };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: request.model };
    if (!request.stream) return { json: { ...message, content, ...stop, usage } };

    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    const events = [
      { type: 'message_start', message: opening },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ];
    return { events: events.map((data) => ({ event: data.type, data })) };
  },

  error: (status) => ({
    type: 'error',
    error: { type: errorTypes[status] ?? 'api_error', message: `Scripted failure ${status}.` },
  }),
};
