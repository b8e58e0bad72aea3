import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, streamText } from 'ai';
import { type ScriptedModel, startModel } from './server';

let server: ScriptedModel;
beforeAll(async () => void (server = await startModel()));
afterAll(() => server.stop());

describe.each([
  ['Anthropic Messages', (baseURL) => createAnthropic({ baseURL, apiKey: 'dummy' })('claude-sonnet-4-5')],
  ['OpenAI chat completions', (baseURL) => createOpenAICompatible({ baseURL, name: 'scripted' })('scripted')],
])('the scripted model, to a real client of %s', (_, connect) => {
  const ask = () => ({
    model: connect(`${server.url}/v1`),
    system: 'Be brief.',
    prompt: 'List the files.',
    tools: { shell: { inputSchema: jsonSchema({ type: 'object' }) } },
    maxRetries: 0,
  });

  it.each([generateText, streamText])('says its script and reports what it billed, through %p', async (call: any) => {
    server.play([{ text: 'Looking.', calls: [{ name: 'shell', input: { command: 'ls' } }] }]);
    const result = await call(ask());

    expect(await result.text).toBe('Looking.');
    expect(await result.toolCalls).toMatchObject([{ toolName: 'shell', input: { command: 'ls' } }]);
    const { input, cacheRead, cacheWrite, output } = server.billed();
    expect(await result.usage).toMatchObject({ inputTokens: input + cacheRead + cacheWrite, outputTokens: output });
    expect(server.requests).toMatchObject([{ tools: ['shell'], text: 'Be brief.\nList the files.' }]);
  });

  it('fails as scripted, and bills nothing for it', async () => {
    server.play([{ status: 429 }, { malformed: true }]);
    await expect(generateText(ask())).rejects.toMatchObject({ statusCode: 429 });
    await expect(generateText(ask())).rejects.toThrow('Invalid JSON');
    expect(server.billed().input).toBe(0);
  });
});
