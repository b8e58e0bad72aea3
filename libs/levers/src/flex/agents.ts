import type { AgentBinding } from '../binding';
import { defaultModel } from '../codex-models';

export const deadlineMs = (value: string): number => 1_000 * parseInt(value);

/** Code of ours inside the agent asks for the tier, and sends a refused request again by itself. */
const byRequest: AgentBinding = {
  isSupported: ({ mode, hasPlugin }) => mode === 'headless' && hasPlugin,
  start: async (context) => new (await import('./live')).LiveFlex(context),
};

export const agents: Record<string, AgentBinding> = {
  codex: {
    chosenBy: /^service_tier$/,
    isSupported: ({ mode, canRetry, isMetered, refusals, model = defaultModel }) =>
      mode === 'headless' && !!canRetry && !!isMetered && !refusals?.has('flex', model),
    apply: () => ({ args: ['-c', 'service_tier="flex"'] }),
    retry: { on: ['refusal'], deadlineMs },
  },
  gemini: {
    ...byRequest,
    chosenBy: /(^|\.)(serviceTier|sharedRequestType)$/,
    isSupported: ({ mode, hasPlugin, isMetered }) => mode === 'headless' && hasPlugin && !!isMetered,
  },
  opencode: { ...byRequest, chosenBy: /\.serviceTier$/ },
  pi: byRequest,
};
