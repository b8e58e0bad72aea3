import { name } from '@economizer/traces/fields';
import type { Hook } from '../agents/agent';
import { agentPidVariable, type FailAgent } from './address';

interface CappedRun {
  reason: string;
  /** The agent's process, once its prompt has been blocked. */
  pid?: string;
}

/**
 * The headless runs that a budget's cap refuses under installed hooks. Claude Code, Codex and Gemini CLI exit 0 when a
 * hook blocks their prompt, which would turn CI green on work that was never done. So their last hook ends them.
 */
export class CappedRuns {
  private readonly runs = new Map<string, CappedRun>();

  /** Without a reason the conversation is not refused, or no longer. */
  set(id: string, reason?: string): void {
    if (reason === undefined) this.runs.delete(id);
    else this.runs.set(id, { ...this.runs.get(id), reason });
  }

  has(id: string): boolean {
    return this.runs.has(id);
  }

  /** The reason, where the prompt of this hook is to be blocked. */
  block(id: string, { env }: Hook): string | undefined {
    const run = this.runs.get(id);
    if (run) run.pid = env[agentPidVariable];
    return run?.reason;
  }

  /** A hook that outlives its agent has another parent, so only the process that was blocked is ever named. */
  ending({ event, payload, env }: Hook): FailAgent | undefined {
    const { pid, reason = '' } = this.runs.get(name(payload.session_id) ?? '') ?? {};
    return event.endsWith('SessionEnd') && pid && pid === env[agentPidVariable] ? { failAgent: reason } : undefined;
  }
}
