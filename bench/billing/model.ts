import { join } from 'node:path';
import { promptTokens } from '@economizer/pricing/usage';
import type { World } from '../../test/agents/suite/world';
import type { ModelRequest, Reply } from '../../test/harness/model/protocol';
import type { Clock } from './clock';
import { dollarsFor, isFlex } from './prices';
import type { Provider } from './provider';
import { asksForSummary, readingAgain, replyTo, summaryTurn } from './script';
import type { ScriptedTurn } from './workload';

/** The model's side of one conversation: it plays the turns that it is given, and keeps the bill. */
export class ScriptedModel {
  readonly bill = { usd: 0, requests: 0, compactions: 0, refusals: 0 };
  /** Those of the present task that are still to come. */
  turns: ScriptedTurn[] = [];
  /** Flex is refused once no more than so many turns are left. */
  refusesFlexAt = -1;
  private prefixTokens?: number;
  private hasForgotten = false;

  constructor(
    private readonly world: World,
    private readonly provider: Provider,
    private readonly clock: Clock,
    private readonly folder: string,
  ) {}

  respond = (request: ModelRequest): Reply => {
    // The server would keep every request, and those of a long task fill gigabytes.
    this.world.model.requests.length = 0;
    const [next] = this.turns;
    if (!next) throw new Error('The agent sent more requests than the task has.');
    if (isFlex(request) && this.turns.length <= this.refusesFlexAt) {
      this.bill.refusals++;
      return { status: 429 };
    }
    // A compaction comes after the wait, just before the request that it makes room for.
    this.clock.advance(next.seconds);
    this.turns[0] = { ...next, seconds: 0 };

    const prompt = this.provider.bill(request, this.clock.now);
    const turn = this.turnFor(request, promptTokens({ ...prompt, output: 0 }), next);
    const usage = { ...prompt, output: turn.output };
    this.bill.usd += dollarsFor(request, usage);
    const reply = replyTo(turn, this.world.driver, join(this.folder, String(this.bill.requests++)));
    // Claude Code asks again for a summary that lacks these tags.
    return { ...reply, ...(turn === summaryTurn && { text: `<summary>${reply.text ?? ''}</summary>` }), usage };
  };

  private turnFor(request: ModelRequest, size: number, next: ScriptedTurn): ScriptedTurn {
    this.prefixTokens ??= size;
    const hadForgotten = this.hasForgotten;
    this.hasForgotten = asksForSummary(request);
    if (this.hasForgotten) {
      this.bill.compactions++;
      return summaryTurn;
    }
    if (hadForgotten) return readingAgain(size - this.prefixTokens, next);
    this.turns.shift();
    return next;
  }
}
