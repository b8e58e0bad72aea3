import { loopPrompt } from '@economizer/loops/prompt';
import { type ScriptedModel, startModel } from '../../../test/harness/model/server';
import { checkPrompts } from './check';
import { ModelClient } from './client';

const stuck = { reason: 'The same module is missing each time.', stuck: true, confidence: 0.9 };
const fitting = { text: JSON.stringify(stuck) };

let model: ScriptedModel;
beforeAll(async () => (model = await startModel()));
afterAll(() => model.stop());

it.each([
  ['gpt-6-luna', 'max_completion_tokens'],
  ['openai/gpt-5.5', 'max_completion_tokens'],
  ['gpt-oss:20b', 'max_tokens'],
])('limits the answer of %s by %s alone', async (name, field) => {
  model.play([fitting]);
  const client = new ModelClient({ model: name, api: 'openai', url: `${model.url}/v1`, dailyUsd: 5, perMinute: 60 });
  const asked = await client.ask(loopPrompt, loopPrompt.knownCase.input, 60_000);
  expect(asked).toEqual({ model: name, answer: stuck, usage: model.billed() });
  const limits = Object.entries(model.requests[0].body).filter(([key]) => key.startsWith('max_'));
  expect(limits).toEqual([[field, loopPrompt.maxOutputTokens]]);
});

describe.each(['anthropic', 'openai'] as const)("over %s's API", (api) => {
  const client = (url = model.url) =>
    new ModelClient({ model: 'm', api, url: `${url}/v1`, key: 'secret-key', dailyUsd: 5, perMinute: 60 });
  const ask = (deadlineMs = 60_000) => client().ask(loopPrompt, loopPrompt.knownCase.input, deadlineMs);

  it('sends key, instructions, schema and input, and reports usage in disjoint classes', async () => {
    model.play([fitting]);
    expect(await ask()).toEqual({ model: 'm', answer: stuck, usage: model.billed() });
    const [request] = model.requests;
    expect(request.billed.cacheRead).toBeGreaterThan(0);
    expect(request.headers['x-api-key'] ?? request.headers.authorization).toContain('secret-key');
    expect(request.system).toContain(loopPrompt.instructions);
    expect(request.system).toContain('"required":["reason","stuck","confidence"]');
    expect(request.messages).toEqual([{ role: 'user', text: loopPrompt.render(loopPrompt.knownCase.input) }]);
  });

  it.each([
    `\`\`\`json\n${fitting.text}\n\`\`\``,
    `Here is my verdict: ${fitting.text} I hope it helps.`,
    `<think>Perhaps {"stuck": false}?</think>\n${fitting.text}`,
  ])('finds the answer in %j', async (text) => {
    model.play([{ text }]);
    expect((await ask()).answer).toEqual(stuck);
  });

  it('tells a model what was wrong, and bills both tries', async () => {
    model.play([{ text: JSON.stringify({ ...stuck, confidence: 90 }) }, fitting]);
    expect(await ask()).toEqual({ model: 'm', answer: stuck, usage: model.billed() });
    expect(model.requests[1].messages.at(-1).text).toContain('confidence');
  });

  it.each(['', 'It is stuck.', '{"stuck": tr', '{"stuck": "yes"}', '[]'])('gives up on %j said twice', async (text) => {
    model.play(() => ({ text }));
    expect(await ask()).toMatchObject({ failure: { kind: 'malformed' }, usage: model.billed() });
    expect(model.requests).toHaveLength(2);
  });

  it('reports an answer that was cut off as that, and does not pay for another', async () => {
    model.play(() => ({ text: '{"reason": "The same', truncated: true }));
    expect(await ask()).toMatchObject({ failure: { kind: 'truncated' }, usage: model.billed() });
    expect(model.requests).toHaveLength(1);
  });

  it('tries again after a 429, a few times', async () => {
    model.play([{ status: 429 }, fitting]);
    expect((await ask()).answer).toEqual(stuck);
    model.play(() => ({ status: 429 }));
    expect((await ask()).failure).toMatchObject({ kind: 'busy', message: expect.stringContaining('429') });
    expect(model.requests).toHaveLength(3);
  });

  it('does not repeat a refused request, and names the fix', async () => {
    model.play(() => ({ status: 401 }));
    expect((await ask()).failure).toEqual({ kind: 'refused', message: expect.stringContaining('_MODEL_KEY') });
    expect(model.requests).toHaveLength(1);
  });

  it('survives a body that is cut short', async () => {
    model.play(() => ({ malformed: true }));
    expect((await ask()).failure).toEqual({ kind: 'busy', message: expect.stringContaining("API's format") });
  });

  it('leaves a hanging model, or one that asks for a long wait, at the deadline', async () => {
    for (const reply of [{ hang: true }, { status: 429, retryAfterSeconds: 50 }]) {
      model.play(() => reply);
      expect((await ask(100)).failure?.kind).toBe('timeout');
    }
  });

  it('says when nothing listens', async () => {
    const gone = await startModel();
    await gone.stop();
    const chat = { instructions: 'i', messages: [{ role: 'user' as const, content: 'c' }], maxOutputTokens: 1 };
    const { failure } = await client(gone.url).complete(chat, AbortSignal.timeout(60_000), 0);
    expect(failure).toEqual({ kind: 'busy', message: expect.stringContaining('could not be reached') });
  });

  it("checks a prompt's known case for doctor", async () => {
    model.play([fitting, { text: JSON.stringify({ ...stuck, stuck: false }) }, { status: 404 }]);
    const check = async () => (await checkPrompts(client(), [loopPrompt]))[0];
    expect(await check()).toMatchObject({ purpose: 'judge-loop', ok: true });
    expect(await check()).toMatchObject({ ok: false, detail: expect.stringContaining('a stronger one') });
    expect(await check()).toMatchObject({ ok: false, detail: expect.stringContaining('Check ECONOMIZER_MODEL') });
  });
});
