import { setImmediate } from 'node:timers/promises';
import { dayOf } from '@economizer/format/day';
import { dayPrefix, openPages } from '@economizer/ledger/books/stamps';
import { ledger } from '@economizer/ledger/learner';
import { type Line, linesOf } from '@economizer/ledger/reports/lines';
import { mayMatch, type Selection, type Table } from '@economizer/ledger/reports/table';
import { cheapestRead, contentsOf, type Shape, tablesOf, type View, viewsOf } from '@economizer/ledger/reports/views';
import { Documents } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Log } from '@economizer/platform/service/log';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { basisOf, type Block, type Member } from './blocks';
import { SummaryStore } from './summary-store';

/** A day stays open this long after its end, since a task counts on the day when it began. */
const closingDelayMs = 3 * 3_600_000;

/** About 40 MB. Beyond it, open pages are read again. */
const openLinesKept = 60_000;

const firstOpenDay = (): string => dayOf(Date.now() - closingDelayMs);

interface Built {
  since: string;
  views: Map<View, Table[]>;
  /** Pages are written before their section is published, so it may hold one that a newer section calls open. */
  isAhead: boolean;
}

/**
 * Reads a block of the books: its past days from a stored summary, and its open days from the ledger's pages. A summary
 * that is missing or out of date is made first, so an answer never depends on how far the background work has got.
 */
@Injectable()
export class Summaries {
  private readonly store: SummaryStore;
  private readonly building = new Map<string, Promise<Built>>();
  private readonly openLines = new LRUCache<string, { basis: string; lines: Line[] }>({
    maxSize: openLinesKept,
    sizeCalculation: ({ lines }) => lines.length + 1,
  });
  /** By block: the basis that it lacked at the last `update`. */
  private lacking = new Map<string, string>();

  constructor(
    @Inject(Documents) documents: Documents,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Log) private readonly log: Log,
  ) {
    this.store = new SummaryStore(documents);
  }

  /** Rows that are not of the `wanted` members, or not selected, may be left out. */
  async read(block: Block, needed: Shape, wanted: readonly Member[], selection: Selection): Promise<Table[]> {
    const { since, tables } = await this.closed(block, needed, selection);
    const open = wanted.flatMap((member) =>
      openPages(member.section, block.month, since).map((page) => this.open(member, ...page)),
    );
    return [...tables, ...tablesOf((await Promise.all(open)).flat(), needed)];
  }

  /** Takes all blocks. It removes the summaries that no longer hold, which may have erased data, and gives the bases of the rest. */
  async removeOutdated(blocks: readonly Block[]): Promise<Map<string, string>> {
    const byKey = new Map(blocks.map((block) => [block.key, block]));
    const valid = new Map<string, string>();
    for (const [key, { since, basis }] of await this.store.manifests()) {
      const block = byKey.get(key);
      if (block && basisOf(block, since) === basis) valid.set(key, basis);
      else await this.store.remove(key);
    }
    return valid;
  }

  /** Summarises ahead of any report. A block that has changed since the last call, as during an import, waits for the next. */
  async update(blocks: readonly Block[]): Promise<void> {
    const valid = await this.removeOutdated(blocks);
    const lackedBefore = this.lacking;
    this.lacking = new Map();
    const since = firstOpenDay();
    for (const block of blocks) {
      const basis = basisOf(block, since);
      if (valid.get(block.key) === basis || this.background.ended) continue;
      this.lacking.set(block.key, basis);
      if (lackedBefore.get(block.key) !== basis) continue;
      // A report, or another replica, may have been faster.
      if (!(await this.store.manifest(block.key, (stored) => stored.basis === basis))) await this.built(block);
    }
  }

  private async closed(block: Block, needed: Shape, selection: Selection): Promise<{ since: string; tables: Table[] }> {
    const manifest = await this.store.manifest(block.key, ({ since, basis }) => basis === basisOf(block, since));
    if (manifest) {
      const { since, contents } = manifest;
      const { view, parts } = cheapestRead(needed, selection, contents);
      // A person, a team or a job works in few blocks, and a small view tells which. A merge may lie in another.
      const isForPayer =
        view !== 'payers' && view !== 'pullRequests' && (selection.actor ?? selection.team ?? selection.workload);
      const payers = isForPayer ? await this.store.read(block.key, manifest, 'payers') : undefined;
      if (payers?.every((table) => !mayMatch(table, selection))) return { since, tables: [] };
      const tables = await this.store.read(block.key, manifest, view, parts);
      if (tables) return { since, tables };
    }
    const { since, views } = await this.built(block);
    return { since, tables: views.get(cheapestRead(needed, selection, contentsOf(views)).view) ?? [] };
  }

  /** Reports that come together share the work. */
  private async built(block: Block): Promise<Built> {
    const since = firstOpenDay();
    const key = block.key + since + basisOf(block, since);
    const shared = this.building.has(key) && (await this.building.get(key));
    if (shared && !shared.isAhead) return shared;
    const built = this.build(block, since).finally(() => this.building.delete(key));
    this.building.set(key, built);
    return built;
  }

  private async build(block: Block, since: string): Promise<Built> {
    const lines: Line[][] = [];
    const stamps = new Map<Member, number>();
    for (const member of block.members) {
      const { repo, generation, section } = member;
      const pages = await this.projections.pages(ledger, repo, dayPrefix + block.month, generation);
      const isOpen = new Set(openPages(section, block.month, since).map(([name]) => name));
      const priceOf = member.prices();
      for (const [name, page] of pages) {
        if (isOpen.has(name)) continue;
        lines.push(linesOf(repo, page, priceOf));
        stamps.set(member, (stamps.get(member) ?? 0) + (page.stamp ?? 0));
      }
      // Leaves room for policy lookups.
      await setImmediate();
    }
    const views = new Map<View, Table[]>();
    for (const [view, tables] of viewsOf(lines.flat())) {
      views.set(view, tables);
      await setImmediate();
    }
    const basis = basisOf(block, since, (member) => stamps.get(member) ?? 0);
    const isAhead = basis !== basisOf(block, since);
    if (!isAhead) {
      await this.store
        .write(block.key, since, basis, views)
        .catch((err: unknown) => this.log.warn({ err }, 'A summary of the books could not be stored'));
    }
    return { since, views, isAhead };
  }

  private async open({ repo, generation, method, prices }: Member, name: string, stamp: number): Promise<Line[]> {
    const key = `${repo}\n${name}`;
    const basisAt = (at = 0): string => `${generation} ${method} ${at}`;
    const known = this.openLines.get(key);
    if (known?.basis === basisAt(stamp)) return known.lines;
    const page = (await this.projections.page(ledger, repo, name, generation)) ?? {};
    const lines = linesOf(repo, page, prices());
    this.openLines.set(key, { basis: basisAt(page.stamp), lines });
    return lines;
  }
}
