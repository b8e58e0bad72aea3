import { name } from '@economizer/traces/fields';
import type { Agent, Applied, CommandLine, Hook, Invocation, Translator } from '../agents/agent';
import { Conversation } from '../conversation/conversation';
import { type ConversationStart, prepare, type Setup } from '../conversation/prepare';
import { type Env, isCi } from '../options';
import { AgentLevers } from '../policy/levers';
import { Pins } from '../policy/pins';
import { refusalsOf } from '../policy/refusals';
import { Service } from '../service/service';
import type { Outbox } from '../spool/outbox';
import { statusEvent } from '../status/messages';
import { daemonSocket } from './address';
import { CappedRuns } from './capped-runs';

/** The agent's process, under `run`. */
export interface Launched extends CommandLine {
  program: string;
  pid: number;
  startedAt: number;
  invocation: Invocation;
  scratch?: string;
}

export interface Run {
  launched: Launched;
  setup: Setup;
  applied: Applied;
  /** The guard has stopped a headless task. */
  onStop: (message: string) => void;
  /** What was applied to a headless task. */
  onStart: (line: string) => void;
}

/** What a hook knows of its conversation. Under `run`, what was settled at launch takes precedence. */
export interface Opening
  extends
    Pick<ConversationStart, 'cwd' | 'mode' | 'isNew' | 'task' | 'args'>,
    Partial<Pick<ConversationStart, 'keeps'>> {
  id: string;
  env: Env;
  context?: Partial<Invocation['context']>;
  /** Whether it was started for one task. Editors drive agents without a terminal too, and a cap never stops a person. */
  isOneShot?: () => boolean | Promise<boolean>;
}

/** A prompt can be in the transcript this long before its hook has started a host and opened the conversation. */
const promptLeadMs = 10_000;

/** Where an agent's live conversations are held: inside `run`, or in the background for installed hooks. */
export class Host {
  /** The conversation that `run` launched, once it is open. */
  first?: Conversation;
  readonly capped = new CappedRuns();
  private readonly opened = new Map<string, Promise<Conversation | undefined>>();
  private readonly lastMessageAt = new Map<string, number>();
  private readonly flagged = new WeakSet<Conversation>();
  private isClaimed = false;
  private loaded?: Promise<Translator>;

  constructor(
    private readonly agent: Agent,
    private readonly outboxOf: (service: Service) => Outbox,
    private readonly run?: Run,
  ) {}

  get launched(): Launched | undefined {
    return this.run?.launched;
  }

  /** Where a plugin finds the background host once a command hook has started it. */
  get socket(): string | undefined {
    return this.run ? undefined : daemonSocket(process.env);
  }

  get size(): number {
    return this.opened.size;
  }

  has(id: string): boolean {
    return this.opened.has(id);
  }

  /** Whether its plan is the one that `run` turned into flags. */
  wasLaunchedWith(conversation: Conversation): boolean {
    return this.flagged.has(conversation);
  }

  translator(): Promise<Translator> {
    return (this.loaded ??= this.agent.translator(this));
  }

  /** An event named `LEVER.EVENT` goes to that lever, and any other to the agent's translator. */
  async hook(hook: Hook): Promise<unknown> {
    const [, lever, event] = /^([a-z-]+)\.(\w+)$/.exec(hook.event) ?? [];
    if (lever === undefined || event === undefined)
      return this.capped.ending(hook) ?? (await this.translator()).hook(hook);
    const { id, session_id: session } = hook.payload;
    const named = name(id ?? session);
    const conversation = named === undefined ? this.first : await this.find(named);
    if (hook.event === statusEvent) return conversation?.readStatus(hook.payload);
    return conversation?.levers.answer(lever, event, hook.payload);
  }

  /** Opens a conversation unless it is open. Undefined where its repository is not captured, or it is `capped`. */
  open(opening: Opening): Promise<Conversation | undefined> {
    const { id } = opening;
    const opened =
      this.opened.get(id) ??
      this.start(opening).catch((): undefined => {
        this.capped.set(id);
      });
    this.opened.set(id, opened);
    this.lastMessageAt.set(id, Date.now());
    return opened.then((conversation) => {
      // Each prompt asks again, since the cap may be raised.
      if (this.capped.has(id)) this.opened.delete(id);
      conversation?.pin.followSwitches();
      return conversation;
    });
  }

  /** A conversation that is open already. */
  async find(id: string): Promise<Conversation | undefined> {
    if (this.opened.has(id)) this.lastMessageAt.set(id, Date.now());
    return this.opened.get(id);
  }

  /** The agent has left the conversation. `run` closes its own when the agent has exited, with the outcome. */
  async close(id: string): Promise<void> {
    const conversation = await this.opened.get(id);
    if (conversation && conversation === this.first) return;
    this.opened.delete(id);
    this.lastMessageAt.delete(id);
    this.capped.set(id);
    conversation?.close();
  }

  /** The launched conversation came to nothing. The next one takes its place and its plan. */
  async dropFirst(): Promise<void> {
    const { first } = this;
    first?.pin.resendBriefing();
    [this.first, this.isClaimed] = [undefined, false];
    if (first) await this.close(first.id);
  }

  /** All but the launched one, of those that have had no hook message for this long. */
  async closeIdle(ms: number): Promise<void> {
    const idle = [...this.lastMessageAt].filter(([, at]) => Date.now() - at >= ms);
    await Promise.all(idle.map(([id]) => this.close(id)));
  }

  private async start(opening: Opening): Promise<Conversation | undefined> {
    const { run } = this;
    const isFirst = run !== undefined && !this.isClaimed;
    this.isClaimed = true;
    const inherited = run && this.inherited(run, opening.id, isFirst);
    const setup = inherited ?? (await this.prepare(opening));
    this.capped.set(opening.id, setup && (await this.refusalOf(opening, setup)));
    if (!setup || this.capped.has(opening.id)) return undefined;

    const isHeadless = setup.audience.mode === 'headless';
    const owned = isFirst && isHeadless;
    const conversation = new Conversation(opening.id, setup, this.outboxOf(setup.service), {
      since: isFirst ? run.launched.startedAt : Date.now() - (opening.isNew ? Infinity : promptLeadMs),
      // Agents exit 0 on a hook's stop. Without `run` to say otherwise, CI would turn green on half-done work.
      mayStop: owned || !isHeadless,
      owner: owned ? run : undefined,
    });
    if (inherited) {
      this.flagged.add(conversation);
      conversation.pin.applied(run.applied);
    }
    if (isFirst) this.first = conversation;
    new Pins(setup.service.options.home, this.agent.name).setLatest(opening.cwd, opening.id);
    return conversation;
  }

  /** `run` refuses before it starts the agent. */
  private async refusalOf({ mode, env, isOneShot }: Opening, { capReached }: Setup): Promise<string | undefined> {
    if (!capReached || this.run || mode !== 'headless') return undefined;
    return isCi(env) || (await isOneShot?.()) ? capReached : undefined;
  }

  /** Launch flags hold for the whole process, so a conversation that a person starts in it later has the same plan. */
  private inherited({ setup, launched }: Run, id: string, isFirst: boolean): Setup | undefined {
    if (launched.invocation.resumes === 'unknown') return undefined;
    if (isFirst) return setup;
    if (setup.audience.mode === 'headless' || new Pins(setup.service.options.home, this.agent.name).of(id))
      return undefined;
    return { ...setup, pin: { ...structuredClone(setup.pin), told: false, owed: [], tasks: 0, memory: {} } };
  }

  private prepare({ id, env, context, keeps = () => false, isOneShot, ...known }: Opening): Promise<Setup | undefined> {
    const chosen = this.run?.setup.chosen ?? false;
    const service = this.run?.setup.service ?? new Service(env);
    const byHooks = { canAddFlags: false, canInstruct: true, hasPlugin: false, settings: new Map() };
    const refusals = refusalsOf(service.options.home, this.agent.name);
    const levers = new AgentLevers(this.agent.name, { ...byHooks, refusals, mode: known.mode, ...context });
    return prepare(service, { ...known, agent: this.agent.name, conversation: id, levers, keeps, chosen });
  }
}
