import { Inject, Injectable } from '@nestjs/common';
import { Budgets, type Spender } from '@economizer/budgets/accounts';
import { forecastDays, forecaster } from '@economizer/budgets/forecast';
import { monthOf } from '@economizer/budgets/month';
import { reachedCap, type Spend, type SpendLine, spendUnder } from '@economizer/budgets/spend';
import { adminGrant } from '@economizer/contracts/access';
import type { Budget, Standing } from '@economizer/contracts/budgets';
import { dayMs, dayOf } from '@economizer/format/day';
import { aliasesOf } from '@economizer/policy/organisation';
import { Organisation } from '@economizer/runtime/organisation';
import { Problem } from '../http/problem';
import { Sections } from '../policy/sections';
import { Books } from '../savings/books';

/** This month's spend, as it was read at one time. */
export interface Snapshot {
  at: number;
  budgets: Budgets;
  lines: readonly SpendLine[];
  /** By `accountOf`. */
  accounts: ReadonlyMap<string, Spend>;
}

const spenders = ['repository', 'team', 'actor', 'workload'] as const;

/** A slow reading of the books is followed by a rest 20 times as long, so that budgets take little of a busy api. */
const restMs = (tookMs: number): number => Math.min(20 * (tookMs - 25), 30_000);

/** Every replica adds the books up for itself, so that it answers a run's question about caps from memory. */
@Injectable()
export class Spending {
  private inForce?: Budgets;
  private latest?: Snapshot;
  private reading?: Promise<Snapshot>;
  private hasChanged = false;
  private restUntil = 0;
  private readonly forecasters = new WeakMap<Snapshot, ReturnType<typeof forecaster>>();
  private readonly listeners: (() => void)[] = [];

  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {
    sections.onChange((_, learner) => learner === 'ledger' && this.changed());
    organisation.onChange((event) => {
      const isShared = event.type === 'token-issued' && event.token.grant.roles.includes('telemetry');
      if (isShared || /^(budget|alias)-/.test(event.type)) this.inForce = undefined;
      // A setting may be a price.
      if (!this.inForce || event.type === 'setting-changed') this.changed();
    });
  }

  get isLoaded(): boolean {
    return this.sections.loaded && this.organisation.loaded;
  }

  /** Until the books may be read again for no other reason than new spend. */
  get restingMs(): number {
    return Math.max(0, this.restUntil - Date.now());
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Always of today and of the budgets in force. In a large organisation its spend may be some seconds old. */
  async current(): Promise<Snapshot> {
    if (!this.isLoaded) throw new Problem(503, 'The service is starting. Try again.');
    const isOfNow = ({ at, budgets }: Snapshot): boolean => budgets === this.budgets && dayOf(at) === dayOf(Date.now());
    // One that is under way may have begun before the change that the caller has just made.
    await this.reading;
    if (this.latest && isOfNow(this.latest) && (!this.hasChanged || this.restingMs > 0)) return this.latest;
    return (this.reading ??= this.read().finally(() => (this.reading = undefined)));
  }

  /** Goes by today's amounts, so a raised cap lets runs through at once. Spend that is not known yet refuses nothing. */
  reachedCap(spender: Spender): Budget | undefined {
    const { latest } = this;
    if (!latest || monthOf(latest.at) !== monthOf(Date.now())) return undefined;
    return reachedCap(this.budgets, latest.accounts, spender);
  }

  async withForecasts(snapshot: Snapshot, spends: readonly Spend[]): Promise<Standing[]> {
    if (spends.length === 0) return [];
    const forecast = this.forecasters.get(snapshot) ?? (await this.forecasterOf(snapshot));
    this.forecasters.set(snapshot, forecast);
    return spends.map((spend) => ({ ...spend, forecast: forecast(spend) }));
  }

  private get budgets(): Budgets {
    const { state } = this.organisation;
    if (this.inForce) return this.inForce;
    const grants = Array.from(state.tokens.values(), ({ grant }) => grant);
    const shared = grants.filter(({ roles }) => roles.every((role) => role === 'telemetry')).map(({ actor }) => actor);
    return (this.inForce = new Budgets(new Map(state.budgets), (repo) => aliasesOf(state, repo), new Set(shared)));
  }

  private changed(): void {
    this.hasChanged = true;
    for (const listener of this.listeners) listener();
  }

  private async read(): Promise<Snapshot> {
    const [at, budgets] = [Date.now(), this.budgets];
    this.hasChanged = false;
    const lines = await this.books
      .totals(adminGrant, { repos: '*', month: monthOf(at) }, spenders)
      .catch((error: unknown) => {
        this.hasChanged = true;
        throw error;
      });
    this.latest = { at, budgets, lines, accounts: spendUnder(budgets, lines) };
    this.restUntil = Date.now() + restMs(Date.now() - at);
    return this.latest;
  }

  private async forecasterOf({ at: now, budgets }: Snapshot): Promise<ReturnType<typeof forecaster>> {
    const since = (days: number): { repos: string; from: string; to: string } => ({
      repos: '*',
      from: dayOf(now - days * dayMs),
      to: dayOf(now),
    });
    const lines = await this.books.totals(adminGrant, since(forecastDays), [...spenders, 'day']);
    const days = await this.books.totals(adminGrant, since(4 * forecastDays), ['day']);
    const [firstDay = dayOf(now)] = days.flatMap(({ day }) => day ?? []).sort();
    return forecaster(budgets, lines, { now, firstDay });
  }
}
