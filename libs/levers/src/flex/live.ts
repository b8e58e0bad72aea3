import type { RequestEvent } from '@economizer/contracts/trace';
import { promptTokens } from '@economizer/pricing/usage';
import type { LiveContext, LiveLever } from '../binding';
import { deadlineMs } from './agents';

/** Decides the tier of each request that a plugin sends, and marks those that the provider really served on flex. */
export class LiveFlex implements LiveLever {
  /** After one refusal the task stays on the standard tier, where it then keeps its cache. */
  private hasLeft = false;
  /** The size of each prompt that was served on flex and has yet to be traced. */
  private readonly served: number[] = [];

  constructor(private readonly context: LiveContext<string>) {}

  answer(event: string, { model, tokens, isLacking }: Record<string, unknown>): Promise<{ deadlineMs?: number }> {
    const { refusals } = this.context.agent;
    if (event === 'served') this.served.push(Number(tokens));
    if (event === 'refused') this.hasLeft = true;
    if (isLacking) refusals?.add('flex', String(model));
    const value = this.context.value();
    const isOn = value !== undefined && !this.hasLeft && !refusals?.has('flex', String(model));
    return Promise.resolve(isOn ? { deadlineMs: deadlineMs(value) } : {});
  }

  amend(request: RequestEvent): RequestEvent {
    const at = this.served.indexOf(promptTokens(request.usage));
    if (at < 0) return request;
    this.served.splice(at, 1);
    // The agent did not ask for the tier, so its own figure may be the standard price.
    return { ...request, tier: 'flex', reportedUsd: undefined };
  }
}
