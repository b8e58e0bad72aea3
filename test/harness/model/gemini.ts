import { randomUUID } from 'node:crypto';
import { type Protocol, roughTokens, textOf } from './protocol';

/** The Gemini API. It knows no cache writes, and counts thoughts apart from the answer. */
export const gemini: Protocol = {
  name: 'gemini',
  matches: (path) => /:(generateContent|streamGenerateContent|countTokens)$/.test(path),
  aside: (path, body) => (path.endsWith(':countTokens') ? { totalTokens: roughTokens(body) } : undefined),

  read: (body, path) => ({
    model: /models\/([^:]+):/.exec(path)?.[1] ?? '',
    stream: path.endsWith(':streamGenerateContent'),
    tools: (body.tools ?? []).flatMap((tool: any) => tool.functionDeclarations ?? []).map((tool: any) => tool.name),
    system: textOf(body.systemInstruction?.parts),
    messages: body.contents.map((content: any) => ({ role: content.role, text: textOf(content.parts) })),
  }),

  answer(request, { text, calls = [] }, billed) {
    const parts = [
      ...(text === undefined ? [] : [{ text }]),
      ...calls.map(({ name, input }) => ({ functionCall: { name, args: input } })),
    ];
    const prompt = billed.input + billed.cacheRead + billed.cacheWrite + billed.cacheWrite1h;
    const thoughts = Math.floor(billed.output / 4);
    const data = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: prompt,
        cachedContentTokenCount: billed.cacheRead,
        candidatesTokenCount: billed.output - thoughts,
        thoughtsTokenCount: thoughts,
        totalTokenCount: prompt + billed.output,
      },
      modelVersion: request.model,
      responseId: randomUUID(),
    };
    return request.stream ? { events: [{ data }] } : { json: data };
  },

  error: (code) => ({
    error: { code, message: `Scripted failure ${code}.`, status: code === 429 ? 'RESOURCE_EXHAUSTED' : 'INTERNAL' },
  }),
};
