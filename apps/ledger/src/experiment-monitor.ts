import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import {
  decideForRepository,
  decideForTrial,
  decideOutcomes,
  isPilotOver,
  type RepositorySections,
} from '@economizer/experiments/decisions';
import { ledger } from '@economizer/ledger/learner';
import type { LedgerShapes } from '@economizer/ledger/state';
import type { ExperimentSection } from '@economizer/experiments/section';
import { isLive, liveTrialsIn } from '@economizer/experiments/trials/trials';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { SectionMirror } from '@economizer/runtime/projections/section-mirror';
import { Bus } from '@economizer/platform/ports';
import { Organisation } from '@economizer/runtime/organisation';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Log } from '@economizer/platform/service/log';
import { Streams } from '@economizer/platform/streams/streams';

/** Pooling adds up every repository's section, so it waits for those that change within this time. */
const poolingDelayMs = 2_000;

/** Looks at the evidence whenever it changes, and records what it calls for as events. */
@Injectable()
export class ExperimentMonitor implements OnModuleInit {
  private readonly mirror: SectionMirror<LedgerShapes>;
  private poolingDue = false;

  constructor(
    @Inject(ProjectionReader) projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Log) private readonly log: Log,
    @Inject(Bus) private readonly bus: Bus,
  ) {
    this.mirror = new SectionMirror(ledger, projections);
  }

  async onModuleInit(): Promise<void> {
    await this.mirror.start(this.bus, this.organisation, (repo, section) => this.look(repo, section));
    await this.background.sweep('Judging fallbacks and trials', async () => {
      // Without the settings, a fallback that was turned off could be started.
      await this.organisation.refresh();
      await this.mirror.sweep((repo, section) => this.judgeRepository(repo, section));
      // These fall due with time alone.
      for (const [repo, section] of this.mirror.sections)
        if (section.outcomes.hours.length > 0) await this.settleOutcomes(repo, section);
      await this.judgePooled();
    });
  }

  private look(repo: string, section: ExperimentSection): void {
    if (!this.organisation.loaded) return;
    this.background.run('Judging a repository', () => this.judgeRepository(repo, section));
    const isPilot = this.organisation.settingsFor(repo).ledger.pilotUntil !== null;
    if (this.poolingDue || (!isPilot && liveTrialsIn(this.organisation.state.trials, repo).length === 0)) return;
    this.poolingDue = true;
    const pool = async (): Promise<void> => {
      this.poolingDue = false;
      await this.judgePooled();
    };
    this.background.run('Judging trials', pool, poolingDelayMs);
  }

  private async settleOutcomes(repo: string, section: ExperimentSection): Promise<void> {
    const { ledger: settings } = this.organisation.settingsFor(repo);
    for (const due of decideOutcomes(repo, section, settings, Date.now())) await this.streams.appendOnce(repo, due);
  }

  private async judgeRepository(repo: string, section: ExperimentSection): Promise<void> {
    const { ledger: settings } = this.organisation.settingsFor(repo);
    await this.settleOutcomes(repo, section);
    for (const decision of decideForRepository(repo, section, this.organisation.state.trials, settings)) {
      await this.streams.appendOnce(repo, decision);
      this.log.info({ repo, decision: decision.event.type }, 'The evidence called for a change');
    }
  }

  private async judgePooled(): Promise<void> {
    const sections = [...this.mirror.sections];
    await this.judgeTrials(sections);
    await this.endPilots(sections);
  }

  private async judgeTrials(sections: RepositorySections): Promise<void> {
    for (const trial of this.organisation.state.trials.filter(isLive)) {
      const event = decideForTrial(trial, sections, this.organisation.settingsFor(trial.repos).ledger);
      if (!event) continue;
      await this.organisation.append(event);
      this.log.info({ trial: trial.id, decision: event.type }, 'The evidence called for a change');
    }
  }

  private async endPilots(sections: RepositorySections): Promise<void> {
    for (const pilot of this.organisation.state.overrides.filter(({ name }) => name === 'ledger.pilotUntil')) {
      if (!isPilotOver(pilot.repos, sections, this.organisation.settingsFor(pilot.repos).ledger, Date.now())) continue;
      await this.organisation.append({ ...pilot, type: 'setting-changed', value: null });
      this.log.info({ repos: pilot.repos }, 'The pilot has ended, and the usual control share applies');
    }
  }
}
