import { createHash } from 'node:crypto';
import type { Usage } from '@economizer/contracts/trace';
import { countTokens } from 'gpt-tokenizer';
import { textOf } from '../../test/harness/model/protocol';

// The providers' prompt caches, by their published rules. Nothing here comes from the ledger, which it is to check.

export type PromptUsage = Omit<Usage, 'output'>;

/** The fields that matter here, of any tool, block or message of either protocol. */
interface Item {
  type?: string;
  role?: string;
  name?: string;
  text?: string;
  content?: string | Item[];
  input?: unknown;
  arguments?: unknown;
  output?: unknown;
  tools?: unknown;
  defer_loading?: boolean;
  cache_control?: { ttl?: string };
}

interface Body extends Partial<Record<'tools' | 'system' | 'messages' | 'input', Item[]>> {
  model: string;
  instructions?: string;
  prompt_cache_key?: string;
  service_tier?: string;
}

/** A tool definition, or a block of the system prompt or of a message. */
interface Block {
  text: string;
  /** Where the request marks a breakpoint after it. */
  lifetimeMs?: number;
}

interface Prefix {
  key: string;
  tokens: number;
  lifetimeMs?: number;
}

const minuteMs = 60_000;
const hourMs = 60 * minuteMs;
const leastCached = 1_024;
/** How many blocks Anthropic searches for an entry, back from each breakpoint. */
const lookBack = 20;
/** OpenAI reads whole steps of tokens. From GPT-5.6 on it keeps a prefix for 30 idle minutes, and bills its writing. */
const openAi = { step: 128, lifetimeMs: 30 * minuteMs };

/** Ids and metadata are not shown to the model. */
function shown(item: Item): string {
  if (item.name && item.type?.match(/tool_use|_call$/)) return item.name + JSON.stringify(item.input ?? item.arguments);
  return textOf(item.output ?? item.tools ?? item);
}

function anthropicBlocks({ tools = [], system = [], messages = [] }: Body): Block[] {
  const blocksOf = (role: string, content: string | Item[]): Block[] =>
    (typeof content === 'string' ? [{ text: content } as Item] : content).map(({ cache_control: mark, ...block }) => ({
      text: `${role}: ${shown(block)}`,
      lifetimeMs: mark && (mark.ttl === '1h' ? hourMs : 5 * minuteMs),
    }));
  const loaded = tools.filter((tool) => !tool.defer_loading);
  // Claude Code's line for the provider's accounts varies by task, and recorded runs read the cache past it.
  const isAccounting = ({ text }: Block): boolean => text.startsWith('system: x-anthropic-billing-header');
  return [
    ...blocksOf('tool', loaded),
    ...blocksOf('system', system).filter((block) => !isAccounting(block)),
    ...messages.flatMap(({ role = '', content = [] }) => blocksOf(role, content)),
  ];
}

function responsesBlocks({ tools = [], instructions = '', input = [] }: Body): Block[] {
  const texts = [
    ...tools.map(shown),
    instructions,
    ...input.map((item) => `${item.role ?? item.type ?? ''}: ${shown(item)}`),
  ];
  return texts.map((text) => ({ text }));
}

/** Whether flex shares a cache with the standard tier is not published, so it is taken not to. */
function openAiCacheOf({ model, prompt_cache_key: key, service_tier: tier }: Body): string {
  return [model, key, tier === 'flex'].join();
}

/** One organisation's cache, which all of its conversations share. Times are those at which requests arrive. */
export class Provider {
  private readonly entries = new Map<string, { usedAt: number; lifetimeMs: number }>();
  private readonly sizes = new Map<string, number>();

  bill({ protocol, body }: { protocol: string; body: Body }, now: number): PromptUsage {
    return protocol === 'anthropic'
      ? this.atBreakpoints(this.prefixesOf(body.model, anthropicBlocks(body)), now)
      : this.automatically(this.prefixesOf(openAiCacheOf(body), responsesBlocks(body)), now);
  }

  private atBreakpoints(prefixes: Prefix[], now: number): PromptUsage {
    const isMarked = ({ lifetimeMs, tokens }: Prefix): boolean => lifetimeMs !== undefined && tokens >= leastCached;
    const hit = prefixes.findLast(
      (prefix, at) => prefixes.slice(at, at + lookBack).some(isMarked) && this.isAlive(prefix, now),
    );
    const marked = prefixes.filter(isMarked);
    const read = hit?.tokens ?? 0;
    const hourly = Math.max(read, marked.findLast(({ lifetimeMs }) => lifetimeMs === hourMs)?.tokens ?? 0);
    const cached = Math.max(read, marked.at(-1)?.tokens ?? 0);
    for (const prefix of hit ? [hit, ...marked] : marked) this.use(prefix, now, prefix.lifetimeMs);
    const input = (prefixes.at(-1)?.tokens ?? 0) - cached;
    return { input, cacheRead: read, cacheWrite: cached - hourly, cacheWrite1h: hourly - read };
  }

  private automatically(prefixes: Prefix[], now: number): PromptUsage {
    const found = prefixes.findLast((prefix) => this.isAlive(prefix, now))?.tokens ?? 0;
    const cacheRead = found < leastCached ? 0 : found - (found % openAi.step);
    for (const prefix of prefixes) this.use(prefix, now, openAi.lifetimeMs);
    return { input: 0, cacheRead, cacheWrite: (prefixes.at(-1)?.tokens ?? 0) - cacheRead, cacheWrite1h: 0 };
  }

  private isAlive({ key }: Prefix, now: number): boolean {
    const entry = this.entries.get(key);
    return entry !== undefined && now - entry.usedAt <= entry.lifetimeMs;
  }

  /** A read renews an entry for the lifetime that was paid for. */
  private use(prefix: Prefix, now: number, lifetimeMs = 0): void {
    const paid = this.isAlive(prefix, now) ? this.entries.get(prefix.key) : undefined;
    this.entries.set(prefix.key, { usedAt: now, lifetimeMs: paid?.lifetimeMs ?? lifetimeMs });
  }

  private prefixesOf(cache: string, blocks: Block[]): Prefix[] {
    let [key, tokens] = [cache, 0];
    return blocks.map(({ text, lifetimeMs }) => {
      key = createHash('sha1').update(key).update(text).digest('base64');
      tokens = this.sizes.get(key) ?? tokens + countTokens(text);
      this.sizes.set(key, tokens);
      return { key, tokens, lifetimeMs };
    });
  }
}
