import { randomUUID } from 'node:crypto';
import { type Protocol, textOf } from './protocol';

const isSystem = (message: any) => message.role === 'system' || message.role === 'developer';

/** OpenAI chat completions. It knows no cache writes: those are reported as plain input. */
export const openaiChat: Protocol = {
  name: 'openai-chat',
  matches: (path) => path.endsWith('/chat/completions'),

  read: (body) => ({
    model: body.model,
    stream: body.stream === true,
    tools: (body.tools ?? []).map((tool: any) => (tool.function ?? tool.custom).name),
    system: textOf(body.messages.filter(isSystem)),
    messages: body.messages
      .filter((message: any) => !isSystem(message))
      .map((message: any) => ({
        role: message.role,
        text: textOf([message.content, ...(message.tool_calls ?? [])]).trim(),
      })),
  }),

  answer(request, { text, calls = [], truncated }, billed) {
    const toolCalls = calls.map(({ name, input }, index) => ({
      index,
      id: `call_${randomUUID().slice(0, 23)}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: 'assistant', content: text ?? null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    const prompt = billed.input + billed.cacheRead + billed.cacheWrite + billed.cacheWrite1h;
    const usage = {
      prompt_tokens: prompt,
      completion_tokens: billed.output,
      total_tokens: prompt + billed.output,
      prompt_tokens_details: { cached_tokens: billed.cacheRead },
    };
    const finish_reason = calls.length > 0 ? 'tool_calls' : truncated ? 'length' : 'stop';
    const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: request.model };
    if (!request.stream) {
      return { json: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage } };
    }

    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage },
    ].map((chunk) => ({ ...head, object: 'chat.completion.chunk', ...chunk }));
    return { events: [...chunks, '[DONE]'].map((data) => ({ data })) };
  },

  error: (status) => ({
    error: { message: `Scripted failure ${status}.`, type: status === 429 ? 'rate_limit_error' : 'server_error' },
  }),
};
