import type { Answer } from '@economizer/contracts/api/route';
import { listTrials, startTrial, stopTrial } from '@economizer/contracts/api/trials';
import type { Trial } from '@economizer/contracts/ledger';
import { matchesAny, matchesPattern } from '@economizer/contracts/repository';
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
import { Sections } from '../policy/sections';
import { Books } from './books';

@Controller()
export class TrialsController {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listTrials)
  list(@Called() { grant, query: { repo, offset, limit } }: Call<typeof listTrials>): Answer<typeof listTrials> {
    const sections = this.books.sectionsFor(grant, '*');
    const concerns = ({ repos }: Trial): boolean =>
      repo === undefined
        ? repos === '*' || matchesAny(grant.repos, repos) || sections.some(([name]) => matchesPattern(repos, name))
        : matchesPattern(repos, repo);
    const all = this.trials
      .filter(concerns)
      .reverse()
      .sort((a, b) => Number(isLive(b)) - Number(isLive(a)));
    const trials = all.slice(offset, offset + limit).map((whole) => {
      // A decision quotes the pooled evidence of every repository in the trial.
      const trial = matchesAny(grant.repos, whole.repos) ? whole : { ...whole, decision: undefined };
      const { ledger: settings } = this.organisation.settingsFor(repo ?? trial.repos);
      return repo === undefined
        ? pooledReport(trial, sections, settings, Date.now())
        : repositoryReport(trial, repo, this.sections.of(ledger, repo), settings, Date.now());
    });
    const levers = allLevers.map((lever) => {
      const { name, summary, risk, defaultValue = learned } = lever;
      return { name, summary, risk, defaultValue, choices: choicesOf(lever) };
    });
    return { total: all.length, trials, levers };
  }

  @Serves(startTrial)
  async start(@Called() { grant, body }: Call<typeof startTrial>): Promise<Trial> {
    const lever = infoOf(body.lever);
    if (!lever) {
      throw new Problem(400, `There is no lever ${body.lever}. Try ${allLevers.map(({ name }) => name).join(', ')}.`);
    }
    const { name, defaultValue = learned } = lever;
    const given = body.value ?? defaultValue;
    const value = [given, given.toLowerCase()].find((each) => acceptsValue(lever, each));
    if (value === undefined) throw new Problem(400, `${name} takes ${describeAccepted(lever)}.`);

    const id = `${name}-${randomBytes(4).toString('hex')}`;
    if (!liveTrialOf(this.trials, name)) {
      await this.organisation.append(
        { type: 'trial-started', trial: { id, lever: name, value, repos: body.repos } },
        grant.actor,
      );
    }
    // Of two starts at the same moment, the first holds.
    const live = liveTrialOf(this.trials, name);
    if (live?.id !== id)
      throw new Problem(409, `${name} is in use already. End that with \`economizer trial stop ${name}\`.`);
    return live;
  }

  @Serves(stopTrial)
  async stop(@Called() { grant, params }: Call<typeof stopTrial>): Promise<Trial> {
    const trial = this.trials.findLast(({ id, lever }) => id === params.id || lever === params.id);
    if (!trial) throw new Problem(404, `There is no trial of ${params.id}. \`economizer trial list\` shows them all.`);
    if (trial.status !== 'stopped')
      await this.organisation.append({ type: 'trial-stopped', id: trial.id }, grant.actor);
    return this.trials.find(({ id }) => id === trial.id) ?? trial;
  }

  private get trials(): Trial[] {
    return this.organisation.state.trials;
  }
}
