// A program on the Claude Agent SDK:  node claude.mjs '{"prompts": [...], "options": {...}}'. It prints each message.
import { query } from '@anthropic-ai/claude-agent-sdk';
import { launcher } from '../../../dist/sdk.js';

const { prompts, options, isAlone, verify, leaving } = JSON.parse(process.argv[2]);
let answered;

async function* oneByOne() {
  for (const content of prompts) {
    const answer = new Promise((resolve) => (answered = resolve));
    yield { type: 'user', message: { role: 'user', content }, parent_tool_use_id: null };
    await answer;
  }
}

const messages = query({
  prompt: prompts.length > 1 ? oneByOne() : prompts[0],
  options: {
    systemPrompt: { type: 'preset', preset: 'claude_code' },
    // Each permission is a round trip through the agent's standard input and output.
    canUseTool: async (_, updatedInput) => ({ behavior: 'allow', updatedInput }),
    ...(!isAlone && { pathToClaudeCodeExecutable: launcher('claude-code', { verify }) }),
    ...options,
  },
});
for await (const message of messages) {
  console.log(JSON.stringify(message));
  if (leaving === 'early' && message.type === 'user') process.exit();
  if (message.type !== 'result') continue;
  if (leaving === 'exit') process.exit();
  if (leaving === 'break') break;
  answered?.();
}
