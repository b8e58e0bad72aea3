import type { Answer } from '@economizer/contracts/api/route';
import { listTrials, startTrial, stopTrial } from '@economizer/contracts/api/trials';
import { noticeOn } from '@economizer/contracts/delivery';
import type { Trial } from '@economizer/contracts/ledger';
import { matchesAny, overlapping } from '@economizer/contracts/repository';
import { patternName } from '@economizer/format/figures';
import { ledger } from '@economizer/ledger/learner';
import { pooledReport, repositoryReport } from '@economizer/experiments/reports/trials';
import { isLive, liveTrialOf } from '@economizer/experiments/trials/trials';
import { allLevers, infoOf } from '@economizer/levers/catalog';
import { acceptsValue, choicesOf, describeAccepted, learned } from '@economizer/levers/lever';
import { Organisation } from '@economizer/runtime/organisation';
import { Controller, Inject } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from '../policy/explanations';
import { Sections } from '../policy/sections';
import { Books } from './books';

@Controller()
export class TrialsController {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listTrials)
  list(@Called() { grant, query: { repo, offset, limit } }: Call<typeof listTrials>): Answer<typeof listTrials> {
    const sections = this.books.sectionsFor(grant, '*');
    const all = this.trialsIn(repo === undefined ? grant.repos : [repo])
      .reverse()
      .sort((a, b) => Number(isLive(b)) - Number(isLive(a)));
    const trials = all.slice(offset, offset + limit).map((whole) => {
      // A decision quotes the pooled evidence of every repository in the trial.
      const trial = matchesAny(grant.repos, whole.repos) ? whole : { ...whole, decision: undefined };
      const { ledger: settings } = this.organisation.settingsFor(repo ?? trial.repos);
      const delivery = isLive(trial) ? this.explanations.trialDelivery(trial, grant, repo) : undefined;
      if (repo === undefined) return { ...pooledReport(trial, sections, settings, Date.now()), delivery };
      const report = repositoryReport(trial, repo, this.sections.of(ledger, repo), settings, Date.now());
      return { ...report, delivery, served: delivery?.served === 'not' ? null : report.served };
    });
    const levers = allLevers.map((lever) => {
      const { name, summary, risk, defaultValue = learned } = lever;
      const inUse = all.some((trial) => trial.lever === name && isLive(trial));
      return { name, summary, risk, defaultValue, choices: choicesOf(lever), inUse };
    });
    return { total: all.length, trials, levers };
  }

  @Serves(startTrial)
  async start(@Called() { grant, body }: Call<typeof startTrial>): Promise<Answer<typeof startTrial>> {
    const lever = infoOf(body.lever);
    if (!lever) {
      throw new Problem(400, `There is no lever ${body.lever}. Try ${allLevers.map(({ name }) => name).join(', ')}.`);
    }
    const { name, defaultValue = learned } = lever;
    const given = body.value ?? defaultValue;
    const value = [given, given.toLowerCase()].find((each) => acceptsValue(lever, each));
    if (value === undefined) throw new Problem(400, `${name} takes ${describeAccepted(lever)}.`);

    const trial = { id: `${name}-${randomBytes(4).toString('hex')}`, lever: name, value, repos: body.repos };
    if (!liveTrialOf(this.trials, trial)) await this.organisation.append({ type: 'trial-started', trial }, grant.actor);
    // Of two starts at the same moment, the first holds.
    const live = liveTrialOf(this.trials, trial);
    if (live?.id !== trial.id) {
      const where = live ? ` in ${patternName(live.repos)}` : '';
      throw new Problem(409, `${name} is in use already${where}. End that with \`economizer trial stop ${name}\`.`);
    }
    return { ...live, notice: noticeOn(this.explanations.trialDelivery(live, grant)) };
  }

  @Serves(stopTrial, { checksRepos: true })
  async stop(@Called() { grant, params }: Call<typeof stopTrial>): Promise<Trial> {
    const named = this.trialsIn(grant.repos).filter(({ id, lever }) => id === params.id || lever === params.id);
    const live = named.filter(isLive);
    if (live.length > 1)
      throw new Problem(409, `${params.id} has several trials. Name one: ${live.map(({ id }) => id).join(', ')}.`);
    const trial = live[0] ?? named.at(-1);
    if (!trial) throw new Problem(404, `There is no trial of ${params.id}. \`economizer trial list\` shows them all.`);
    if (!matchesAny(grant.repos, trial.repos))
      throw new Problem(403, `The trial is for ${patternName(trial.repos)}, which this token does not cover.`);
    if (trial.status !== 'stopped')
      await this.organisation.append({ type: 'trial-stopped', id: trial.id }, grant.actor);
    return this.trials.find(({ id }) => id === trial.id) ?? trial;
  }

  private trialsIn(patterns: readonly string[]): Trial[] {
    return this.trials.filter(({ repos }) => overlapping([repos], patterns).length > 0);
  }

  private get trials(): Trial[] {
    return this.organisation.state.trials;
  }
}
