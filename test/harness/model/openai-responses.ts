import { randomUUID } from 'node:crypto';
import { openaiChat } from './openai-chat';
import { type Protocol, textOf, type ToolCall } from './protocol';

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** `namespace.name` outside the default namespace. In Codex's code mode, `exec` describes further tools under headings. */
function namesOf(tools: any[], prefix = ''): string[] {
  return tools.flatMap((tool) => {
    if (tool.type === 'namespace') return namesOf(tool.tools, tool.name === 'functions' ? '' : `${tool.name}.`);
    const nested = tool.name === 'exec' ? tool.description?.match(/(?<=^### `)\w+(?=`)/gm) : undefined;
    return [prefix + (tool.name ?? tool.type), ...(nested ?? [])];
  });
}

/** A call whose input is text is one of a custom tool. */
function callItem({ name, input }: ToolCall) {
  const [own, namespace] = name.split('.').reverse();
  const call = { call_id: newId('call'), name: own, namespace, status: 'completed' };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', id: newId('ctc'), ...call, input }
    : { type: 'function_call', id: newId('fc'), ...call, arguments: JSON.stringify(input) };
}

function itemEvents(item: any, output_index: number) {
  const at = { item_id: item.id, output_index, content_index: 0 };
  const deltas = item.content?.map(({ text }: any) => ({ type: 'response.output_text.delta', ...at, delta: text }));
  return [
    { type: 'response.output_item.added', output_index, item: { ...item, content: item.content && [] } },
    ...(deltas ?? []),
    { type: 'response.output_item.done', output_index, item },
  ];
}

/** OpenAI Responses, over HTTP. Its input tokens include those read from the cache and those written to it. */
export const openaiResponses: Protocol = {
  name: 'openai-responses',
  matches: (path) => path.endsWith('/responses'),

  read(body) {
    const items: any[] = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : body.input;
    const isTools = (item: any) => item.type === 'additional_tools';
    const rest = items.filter((item) => !isTools(item));
    // Developer messages also come in mid-conversation; only those that open it are its system prompt.
    const opening = rest.findIndex(({ role }) => role !== 'system' && role !== 'developer');
    const messages = rest.splice(opening < 0 ? rest.length : opening);
    return {
      model: body.model,
      stream: body.stream === true,
      tools: namesOf([...(body.tools ?? []), ...items.filter(isTools).flatMap(({ tools }) => tools)]),
      system: textOf([body.instructions, ...rest].filter(Boolean)),
      messages: messages.map((item) => ({
        role: item.role ?? (item.output === undefined ? 'assistant' : 'tool'),
        text: textOf(item.output ?? item),
      })),
    };
  },

  answer(request, { text, calls = [] }, billed) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    const message = { type: 'message', id: newId('msg'), role: 'assistant', status: 'completed', content };
    const output =
      request.body.input.at(-1)?.type === 'compaction_trigger'
        ? [{ type: 'compaction', id: newId('cmp'), encrypted_content: text }]
        : [...(text === undefined ? [] : [message]), ...calls.map(callItem)];
    const written = billed.cacheWrite + billed.cacheWrite1h;
    const prompt = billed.input + billed.cacheRead + written;
    const usage = {
      input_tokens: prompt,
      input_tokens_details: { cached_tokens: billed.cacheRead, cache_write_tokens: written },
      output_tokens: billed.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: prompt + billed.output,
    };
    const head = {
      id: newId('resp'),
      object: 'response',
      created_at: Math.floor(Date.now() / 1000),
      model: request.model,
      service_tier: request.body.service_tier,
    };
    const response = { ...head, status: 'completed', output, usage };
    if (!request.stream) return { json: response };

    const events = [
      { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
      ...output.flatMap(itemEvents),
      { type: 'response.completed', response },
    ];
    return {
      events: events.map((data, sequence_number) => ({ event: data.type, data: { ...data, sequence_number } })),
    };
  },

  error: openaiChat.error,
};
