import type { RequestEvent } from '@economizer/contracts/trace';
import { text } from '@economizer/traces/fields';
import type { LiveContext, LiveLever } from '../binding';
import { rankOf } from './levels';

/** Decides the effort of each request that a plugin is about to send. `own` is absent where the request has none. */
export class LiveEffort implements LiveLever {
  private isFirst = true;
  /** The level that the newest request was given. */
  private given?: string;

  constructor(private readonly context: LiveContext<string>) {}

  answer(_: string, payload: Record<string, unknown>): Promise<{ level?: string }> {
    const { context } = this;
    const [ceiling, own] = [context.value(), text(payload.own)];
    this.given = ceiling && own && rankOf(own) > rankOf(ceiling) ? ceiling : undefined;
    if (this.isFirst && own && this.given) context.report('applied', { otherwise: own });
    else if (this.isFirst) context.report('skipped', { reason: own ? 'no-effect' : 'unsupported' });
    this.isFirst = false;
    return Promise.resolve({ level: this.given });
  }

  /** The agent's record has the effort that it asked for. */
  amend(request: RequestEvent): RequestEvent {
    return this.given && this.context.value() && !request.subagent ? { ...request, effort: this.given } : request;
  }
}
