// A small coding agent with Economizer in it. It runs the model's commands unchecked, so try it in a scratch folder:
//   MODEL_URL=http://localhost:11434/v1 MODEL=qwen3 node examples/custom-harness.mjs "List the files"
import { spawnSync } from 'node:child_process';
import { openSession } from 'economizer/client';

const { MODEL_URL, MODEL: model, MODEL_KEY } = process.env;
const task = process.argv[2];
const commands = { shell: (text) => text, calendar: () => 'date' };
const parameters = { type: 'object', properties: { command: { type: 'string' } } };

// Without a session, as under ECONOMIZER_DISABLE=1, the harness works as it would alone.
const session = await openSession({ agent: 'my-harness', tools: Object.keys(commands), task });
const conversation = session?.conversation;
const tools = (session?.tools ?? Object.keys(commands)).map((name) => ({
  type: 'function',
  function: { name, parameters },
}));
const messages = [{ role: 'user', content: task }];

for (;;) {
  const { note, stop } = conversation?.take() ?? {};
  if (note) messages.push({ role: 'user', content: note });
  if (stop) {
    console.error(stop);
    process.exitCode = 75;
    break;
  }

  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${MODEL_KEY}` },
    body: JSON.stringify({ model, messages, tools }),
  });
  const { choices, usage: billed } = await response.json();
  const cacheRead = billed.prompt_tokens_details?.cached_tokens ?? 0;
  const usage = {
    input: billed.prompt_tokens - cacheRead,
    cacheRead,
    cacheWrite: 0,
    cacheWrite1h: 0,
    output: billed.completion_tokens,
  };
  conversation?.record({ type: 'request', at: Date.now(), model, usage });

  const { message } = choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) {
    console.log(message.content);
    break;
  }
  for (const { id, function: call } of message.tool_calls) {
    const input = JSON.parse(call.arguments);
    const { stdout, stderr, status } = spawnSync(commands[call.name](input.command), { shell: true, encoding: 'utf8' });
    const output = stdout + stderr;
    messages.push({ role: 'tool', tool_call_id: id, content: output });
    conversation?.record(conversation.capture({ tool: call.name, input, output, exitCode: status }));
  }
}
await session?.close();
