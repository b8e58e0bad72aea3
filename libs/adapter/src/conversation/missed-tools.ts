import { toolKey } from '@economizer/tools/agents/known';
import type { LivePin } from '../policy/live-pin';
import { masksOf } from '../policy/pin';
import type { Reaction } from './reaction';
import type { Setup } from './prepare';

/** Launch flags hold until the agent exits. OpenCode picks its tools for each request, and pi for each prompt. */
const returns: Partial<Record<string, string>> = { opencode: 'at once', pi: 'from the next prompt' };

/** The masked tools that the model has tried to call. The trace has those calls, and the service unmasks the tools. */
export class MissedTools {
  private readonly missed = new Set<string>();
  /** Those that the agent has not heard of yet. */
  private fresh: string[] = [];

  constructor(
    private readonly setup: Setup,
    private readonly livePin: LivePin,
  ) {}

  /** For the person, of the whole conversation. */
  get report(): string | undefined {
    return this.missed.size > 0 ? this.describe([...this.missed]) : undefined;
  }

  /** A hook and the transcript may each show the same call. */
  see({ tool, status = 'ok' }: { tool: string; status?: string }): void {
    if (status === 'ok') return;
    const { audience, pin } = this.setup;
    const { agent } = audience;
    const masked = pin.assignment?.applied.maskedTools.find((name) => toolKey(agent, name) === toolKey(agent, tool));
    if (masked === undefined || this.missed.has(masked)) return;
    this.missed.add(masked);
    this.fresh.push(masked);
    pin.plan.maskedTools = masksOf(pin.plan, { agent, keeps: (name) => name === masked });
    this.livePin.save();
  }

  /** What is due to the agent since the last call. */
  take(): Reaction {
    const tools = this.fresh.splice(0);
    if (tools.length === 0) return {};
    const tell = `Economizer: ${this.describe(tools)}`;
    if (returns[this.setup.audience.agent] !== 'at once') return { tell };
    return { tell, restored: tools, note: `These tools are available now, so call them again: ${tools.join(', ')}.` };
  }

  private describe(tools: string[]): string {
    const when = returns[this.setup.audience.agent] ?? 'once you resume the conversation';
    const unmasked = `The mask is lifted ${when}, and for new conversations.`;
    return `The agent called ${tools.join(', ')}, which had been masked as unused, so it may have skipped a step. ${unmasked}`;
  }
}
