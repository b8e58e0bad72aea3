import type { ModelPrompt, ModelPurpose } from '@economizer/contracts/models';
import type { ModelClient } from './client';

const deadlineMs = 60_000;

export interface PromptCheck {
  purpose: ModelPurpose;
  ok: boolean;
  detail: string;
}

/** Runs each prompt on its known case. It is a smoke test of the user's model: one case says little of its accuracy. */
export function checkPrompts(client: ModelClient, prompts: readonly ModelPrompt[]): Promise<PromptCheck[]> {
  return Promise.all(
    prompts.map(async (prompt) => {
      const { purpose, knownCase } = prompt;
      const { model, answer, failure } = await client.ask(prompt, knownCase.input, deadlineMs);
      if (failure) return { purpose, ok: false, detail: failure.message };
      const ok = knownCase.passes(answer);
      const miss = `A sound model ${knownCase.expects}; ${model} does not. Set ECONOMIZER_MODEL to a stronger one.`;
      return { purpose, ok, detail: ok ? `${model} ${knownCase.expects}.` : miss };
    }),
  );
}
