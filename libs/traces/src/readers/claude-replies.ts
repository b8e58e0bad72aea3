import { sideThreads } from '@economizer/contracts/side-threads';
import type { RequestEvent } from '@economizer/contracts/trace';
import { promptTokens } from '@economizer/pricing/usage';
import { type Fields, fields, list, text } from '../fields';
import type { Recording } from './recording';
import { type RequestFacts, withFacts } from './request';
import { anthropicUsage } from './usage';

/** No text is this dense, so a reply with more characters for each token was logged before it had been counted. */
const mostCharsPerToken = 20;
const shortReplyChars = 200;

interface Reply {
  id: string;
  request: RequestEvent;
  identity?: unknown[];
  advisors: number;
  /** The most that one of its rows holds. */
  chars: number;
  /** What has come in its thread since its last row. */
  followedBy?: 'result' | 'prompt';
}

/** Anthropic's ids are unique. A gateway's, or a script's, may be the same for every reply. */
const isUnique = (id: unknown): boolean => typeof id === 'string' && id.length >= 24;

const providerOf = (messageId: unknown): string | undefined =>
  text(messageId)?.startsWith('msg_bdrk_')
    ? 'bedrock'
    : text(messageId)?.startsWith('msg_vrtx_')
      ? 'vertex'
      : undefined;

function charsIn(content: unknown): number {
  const texts = list(content).flatMap((block) => [block.text, ...Object.values(fields(block.input))]);
  return texts.reduce<number>((sum, each) => sum + (text(each)?.length ?? 0), 0);
}

/** Makes requests of Claude Code's rows. A reply is written as one row for each of its blocks, with the usage so far. */
export class Replies {
  /** Where requests go, once a row has said. */
  provider?: string;
  /** A stream's usage is final only at its result. */
  isStream = false;
  /** By unique ids, and by row, since a resumed conversation can write rows again. */
  private readonly known = new Map<string, Reply>();
  /** By thread. */
  private readonly latest = new Map<string | undefined, Reply>();
  /** The time of each thread's newest row. */
  private readonly lastRowAt = new Map<string | undefined, number>();

  constructor(private readonly recording: Recording) {}

  /** Notes a row's time, and whether a tool's result or a prompt has followed the thread's last reply. */
  noteRow(what: Reply['followedBy'], subagent: string | undefined, at: number | undefined): void {
    const reply = this.latest.get(subagent);
    if (reply && what && reply.followedBy !== 'prompt') reply.followedBy = what;
    if (at !== undefined) this.lastRowAt.set(subagent, Math.max(at, this.lastRowAt.get(subagent) ?? at));
  }

  read(row: Fields, message: Fields, subagent: string | undefined, at: number | undefined): void {
    const { recording } = this;
    const counts = fields(message.usage);
    const usage = anthropicUsage(counts);
    const id = `${text(message.id ?? row.uuid) ?? this.known.size} ${text(row.requestId) ?? ''}`;
    const hasUniqueId = isUnique(message.id) && isUnique(row.requestId);
    const key = hasUniqueId ? id : `${id} ${text(row.uuid) ?? at ?? promptTokens(usage)}`;
    const before = this.latest.get(subagent);
    // Results can come between the rows of one reply, but a new request has a longer prompt.
    const goesOn =
      before?.id === id &&
      before.followedBy !== 'prompt' &&
      (!before.followedBy || promptTokens(before.request.usage) === promptTokens(usage));
    const facts: RequestFacts = {
      tier: counts.service_tier,
      speed: counts.speed,
      region: counts.inference_geo,
      provider: providerOf(message.id) ?? this.provider,
      effort: row.effort,
      missCause: Object.values(fields(message.diagnostics))
        .map((reason) => fields(reason).type)
        .find(Boolean),
    };

    let reply = this.known.get(key) ?? (goesOn ? before : undefined);
    if (!reply) {
      if (before && !this.isStream) recording.unsettled.delete(before.request);
      const identity = hasUniqueId ? [id] : at === undefined ? undefined : [id, at];
      const request = recording.request(message.model, usage, { at, subagent, identity });
      // The cache counts from when a request is sent. A reply's first row may come many minutes of thinking later.
      if (at !== undefined) request.at = Math.min(at, this.lastRowAt.get(subagent) ?? at);
      recording.unsettled.add(request);
      reply = { id, request, identity, advisors: 0, chars: 0 };
      this.latest.set(subagent, reply);
    } else if (usage.output >= reply.request.usage.output) reply.request.usage = usage;
    withFacts(reply.request, facts);
    reply.chars = Math.max(reply.chars, charsIn(message.content));
    this.known.set(key, reply);
    this.addAdvisors(reply, list(counts.iterations));
    if (message.stop_reason && !this.isStream) recording.unsettled.delete(reply.request);
    if (before && before !== this.latest.get(subagent)) this.checkOutput(before);
    this.noteRow(undefined, subagent, at);
  }

  /** The task is over, so its last replies are whole. */
  finish(): void {
    for (const reply of this.latest.values()) this.checkOutput(reply);
  }

  private checkOutput(reply: Reply): void {
    if (reply.chars > shortReplyChars + mostCharsPerToken * reply.request.usage.output)
      this.recording.lacks('output-undercounted');
    reply.chars = 0;
  }

  /** A reply's own usage leaves out the iterations on another model, and the provider's own compactions. */
  private addAdvisors(reply: Reply, iterations: Fields[]): void {
    const { model, at, tier, region, provider } = reply.request;
    const others = iterations.filter(({ type }) => type === 'advisor_message' || type === 'compaction');
    for (const iteration of others.slice(reply.advisors)) {
      const subagent = iteration.type === 'compaction' ? sideThreads.compaction : sideThreads.advisor;
      const identity = reply.identity && [...reply.identity, reply.advisors];
      const facts = { at, subagent, identity, tier, region, provider, speed: iteration.speed };
      this.recording.request(iteration.model ?? model, anthropicUsage(iteration), facts);
      reply.advisors++;
    }
  }
}
