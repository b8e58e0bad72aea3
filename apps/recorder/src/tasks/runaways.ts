import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Digest } from '@economizer/contracts/digest';
import { hashOf, taskIdOf } from '@economizer/contracts/hash';
import type { Settings } from '@economizer/contracts/settings';
import type { TaskHeader, TracePart } from '@economizer/contracts/trace';
import { EventStore, TraceStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { locateTasks } from '@economizer/platform/streams/moved';
import { currentPrices, type PriceFinder } from '@economizer/pricing/finder';
import { billOf, pricedCost, pricingOf } from '@economizer/pricing/prices';
import { reportedRates } from '@economizer/pricing/reported';
import { Alerts } from '@economizer/runtime/alerts';
import { Organisation } from '@economizer/runtime/organisation';
import { close } from './close';
import { pieceOf } from './pieces';

/** A conversation is added up when this replica has seen it spend this share of what it had left below the limit. */
const shareBetweenChecks = 1 / 10;
/** Of a longer conversation, only the newest tasks count. */
const maxTasks = 2_000;

/**
 * Raises an alert for a conversation that has cost more than its limit, while it still runs. What passes through here
 * may be a resend, or only one replica's share, so it decides no more than when to add up what is stored.
 */
@Injectable()
export class Runaways {
  /** By conversation: the dollars that it may spend before it is added up again. */
  private readonly allowances = new LRUCache<string, number>({ max: 50_000 });
  /** Not for long, since a finder remembers every model's name, and the price list may be refreshed. */
  private readonly prices = new LRUCache<Settings, PriceFinder>({
    max: 100,
    ttl: 60_000,
    memoMethod: ({ ledger }) => currentPrices(ledger.prices),
  });

  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(TraceStore) private readonly traces: TraceStore,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Alerts) private readonly alerts: Alerts,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  /** For parts that have been stored. Imported history and work under a subscription raise no alert. */
  watch(repo: string, parts: readonly TracePart[]): void {
    const settings = this.organisation.settingsFor(repo);
    const { runawayUsd } = settings.ledger;
    if (runawayUsd === 0) return;
    const due = new Map<string, TaskHeader>();
    for (const { task, events } of parts) {
      if (task.source === 'import' || task.billing === 'subscription') continue;
      const requests = events.filter((event) => event.type === 'request');
      const pricing = { at: task.startedAt, priceOf: this.prices.memo(settings), reported: reportedRates(requests) };
      const key = `${runawayUsd} ${task.source} ${task.agent} ${task.conversation}`;
      const allowance = (this.allowances.get(key) ?? runawayUsd * shareBetweenChecks) - pricedCost(requests, pricing);
      this.allowances.set(key, allowance);
      if (allowance <= 0 && task.prompt >= (due.get(key)?.prompt ?? 0)) due.set(key, task);
    }
    for (const [key, task] of due) {
      this.background.run('Adding up a conversation', async () => {
        const leftUsd = await this.check(repo, task, settings);
        this.allowances.set(key, leftUsd * shareBetweenChecks);
      });
    }
  }

  /** Gives the dollars left below the limit, or infinity once the alert is raised. */
  private async check(repo: string, header: TaskHeader, settings: Settings): Promise<number> {
    const { runawayUsd: limitUsd } = settings.ledger;
    const tasks = await this.tasksUpTo(repo, header);
    const bills = tasks.map((task) => billOf(task.turns, pricingOf(task, this.prices.memo(settings))));
    const spentUsd = bills.reduce((sum, { usd }) => sum + usd, 0);
    const [newest] = tasks;
    if (!newest || spentUsd < limitUsd) return limitUsd - spentUsd;

    const { agent, conversation, workload } = header;
    await this.alerts.raise(`runaway/${hashOf(agent, conversation)}`, {
      kind: 'runaway',
      at: Date.now(),
      spentUsd,
      unpricedRequests: bills.reduce((sum, { unpriced }) => sum + unpriced, 0),
      limitUsd,
      repo,
      actor: newest.actor.id,
      agent,
      workload,
      task: newest.id,
    });
    return Infinity;
  }

  /** Newest first. One that is still open is taken as far as it has come. */
  private async tasksUpTo(repo: string, header: TaskHeader): Promise<Digest[]> {
    const ids = Array.from({ length: Math.min(header.prompt + 1, maxTasks) }, (_, back) =>
      taskIdOf({ ...header, prompt: header.prompt - back }),
    );
    const located = await locateTasks(this.events, ids);
    const tasks = ids.map((id) => {
      const event = located.get(id)?.event;
      return event && 'digest' in event ? event.digest : undefined;
    });
    const [known] = tasks;
    const id = taskIdOf(header);
    if (known ? known.ending === 'abandoned' : !located.has(id)) {
      const pieces = (await this.traces.of(id)).map(pieceOf);
      tasks[0] = close({ repo, known, pieces, overdue: true }).event?.digest ?? known;
    }
    return tasks.filter((task) => task !== undefined);
  }
}
