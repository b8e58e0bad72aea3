import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { eventKeys, type Recorded } from '@economizer/contracts/events';
import { EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { hasMoved } from '@economizer/platform/streams/moved';
import { Streams } from '@economizer/platform/streams/streams';
import { Organisation } from '@economizer/runtime/organisation';
import { Adoption, type TaskWrite } from '../adoption/adoption';

const eventsAtOnce = 100;
/** What only means something in its own stream. Corrections are in the digest that is copied. */
const staysBehind = /-adopted$|^(?:task-closed|task-corrected|task-patched|rebuild-requested|erased|aliased)$/;

/**
 * Moves an alias's history to the key that it stands for. Every step can be repeated, so the next sweep, on any
 * replica, finishes a move that was cut short.
 */
@Injectable()
export class Moves implements OnModuleInit {
  private readonly underWay = new Set<string>();

  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Adoption) private readonly adoption: Adoption,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onModuleInit(): void {
    const what = "Moving an alias's history";
    void this.background.sweep(what, () => this.moveAll(), { vital: false });
    this.organisation.onChange(({ type }) => {
      if (type === 'alias-added') this.background.run(what, () => this.moveAll());
    });
  }

  private async moveAll(): Promise<void> {
    for (const alias of this.organisation.state.aliases.keys()) {
      if (this.underWay.has(alias)) continue;
      this.underWay.add(alias);
      await this.move(alias).finally(() => this.underWay.delete(alias));
    }
  }

  private async move(alias: string): Promise<void> {
    if (await hasMoved(this.events, alias)) return;
    await this.organisation.refresh();
    const to = this.organisation.keyOf(alias);
    if (to === alias) return;
    // A recorder that has yet to hear of the alias meets this mark, and appends no more.
    const key = eventKeys.aliased(alias);
    const end = await this.streams.append(alias, [{ event: { type: 'aliased' }, key }]);
    for (let after = 0; after < end; after += eventsAtOnce) {
      if (this.background.ended) return;
      const page = await this.events.read(alias, after, eventsAtOnce);
      await this.adoption.append(to, () => this.tasksToCopy(page));
      for (const { seq, event, actor } of page.filter((each) => !staysBehind.test(each.event.type))) {
        await this.streams.appendOnce(to, { event, actor, key: eventKeys.movedEvent(alias, seq) });
      }
    }
    await this.events.blank({ repo: alias });
    await this.streams.requestRebuild(alias);
    await this.streams.append(alias, [{ event: { type: 'aliased' }, key: eventKeys.moved(key) }]);
  }

  private async tasksToCopy(page: readonly Recorded[]): Promise<TaskWrite[]> {
    const keys = page.flatMap(({ event, key }) => (event.type === 'task-closed' ? (key ?? []) : []));
    const latest = await this.events.latest([...keys, ...keys.map(eventKeys.moved)]);
    return keys.flatMap((key) => {
      const event = latest.get(key)?.event;
      if (!event || !('digest' in event) || latest.has(eventKeys.moved(key))) return [];
      const { digest } = event;
      return { event: { type: 'task-closed' as const, digest }, key: eventKeys.moved(key), digest };
    });
  }
}
