import { dayOf } from '@economizer/format/day';
import type { OwnPrice } from '@economizer/contracts/prices';
import type { Usage } from '@economizer/contracts/trace';
import { currentPrices } from '@economizer/pricing/finder';
import { costOf } from '@economizer/pricing/prices';
import { noUsage, promptTokens } from '@economizer/pricing/usage';
import type { Documents } from '@economizer/platform/ports';
import type { Chat } from './client';

const collection = 'model-spending';

/** Dollars per million tokens. A model with no known price counts as a dear one, so that the cap still binds. */
const unknownPrice = { input: 15, output: 75 };

/** English and code have about four bytes a token. Assuming two keeps the estimate above the bill. */
const bytesPerToken = 2;

export function dollarsOf(model: string, usage: Usage, own: readonly OwnPrice[]): number {
  const atMost = (promptTokens(usage) * unknownPrice.input + usage.output * unknownPrice.output) / 1e6;
  return costOf({ model, usage }, { priceOf: currentPrices(own) }) ?? atMost;
}

/** The most that a chat is expected to be billed. */
export function usageAtMost({ instructions, messages, maxOutputTokens }: Chat): Usage {
  const bytes = Buffer.byteLength(instructions + messages.map(({ content }) => content).join(''));
  return { ...noUsage(), input: Math.ceil(bytes / bytesPerToken), output: maxOutputTokens };
}

/**
 * A day's spending, shared by all replicas. A call reserves its worst case first and settles afterwards, so calls that run
 * at once cannot pass the cap together, and a replica that dies in between errs on the safe side.
 */
export class Spending {
  constructor(
    private readonly documents: Documents,
    private readonly dailyUsd: number,
  ) {}

  /** Gives a function that records the actual cost, or undefined where the daily cap is reached. */
  async reserve(usd: number, at: number): Promise<((spentUsd: number) => Promise<unknown>) | undefined> {
    const day = dayOf(at);
    if (!(await this.add(day, usd, this.dailyUsd))) return undefined;
    return (spentUsd) => this.add(day, spentUsd - usd, Infinity);
  }

  private async add(day: string, usd: number, cap: number): Promise<boolean> {
    const added = (spent = 0): number | undefined => (spent + usd > cap ? undefined : spent + usd);
    return (await this.documents.update<number>(collection, day, added)) !== undefined;
  }
}
