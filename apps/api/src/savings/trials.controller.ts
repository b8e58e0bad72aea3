import type { Answer } from '@economizer/contracts/api/route';
import { listTrials, startTrial, stopTrial } from '@economizer/contracts/api/trials';
import type { Trial } from '@economizer/contracts/ledger';
import { matchesAny, matchesPattern } from '@economizer/contracts/repository';
import { ledger } from '@economizer/ledger/learner';
import { pooledReport, repositoryReport } from '@economizer/ledger/reports/trials';
import { isLive, liveTrialOf, type TrialBook } from '@economizer/ledger/trials/book';
import { findLever, trialLevers } from '@economizer/ledger/trials/registry';
import { Organisation } from '@economizer/platform/organisation/organisation';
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
    const all = this.book.trials
      .filter(concerns)
      .reverse()
      .sort((a, b) => Number(isLive(b)) - Number(isLive(a)));
    const trials = all.slice(offset, offset + limit).map((whole) => {
      // A decision quotes the pooled evidence of every repository in the trial.
      const trial = matchesAny(grant.repos, whole.repos) ? whole : { ...whole, decision: undefined };
      const { ledger: settings } = this.organisation.settingsFor(repo ?? trial.repos);
      return repo === undefined
        ? pooledReport(trial, sections, settings)
        : repositoryReport(trial, repo, this.sections.of(ledger, repo), settings);
    });
    const levers = trialLevers.map(({ name, summary, defaultValue, choices }) => ({
      name,
      summary,
      defaultValue,
      choices,
    }));
    return { total: all.length, trials, levers };
  }

  @Serves(startTrial)
  async start(@Called() { grant, body }: Call<typeof startTrial>): Promise<Trial> {
    const lever = findLever(body.lever);
    if (!lever) {
      throw new Problem(400, `There is no lever ${body.lever}. Try ${trialLevers.map(({ name }) => name).join(', ')}.`);
    }
    const { name, choices, defaultValue } = lever;
    const value = (choices ? body.value?.toLowerCase() : body.value) ?? defaultValue;
    if (choices && !choices.includes(value)) throw new Problem(400, `${name} takes one of: ${choices.join(', ')}.`);

    const id = `${name}-${randomBytes(4).toString('hex')}`;
    if (!liveTrialOf(this.book, name)) {
      await this.organisation.append(
        { type: 'trial-started', trial: { id, lever: name, value, repos: body.repos } },
        grant.actor,
      );
    }
    // Of two starts at the same moment, the book keeps the first.
    const live = liveTrialOf(this.book, name);
    if (live?.id !== id)
      throw new Problem(409, `${name} is in use already. End that with \`economizer trial stop ${name}\`.`);
    return live;
  }

  @Serves(stopTrial)
  async stop(@Called() { grant, params }: Call<typeof stopTrial>): Promise<Trial> {
    const trial = this.book.trials.findLast(({ id, lever }) => id === params.id || lever === params.id);
    if (!trial) throw new Problem(404, `There is no trial of ${params.id}. \`economizer trial list\` shows them all.`);
    if (isLive(trial)) await this.organisation.append({ type: 'trial-stopped', id: trial.id }, grant.actor);
    return this.book.trials.find(({ id }) => id === trial.id) ?? trial;
  }

  private get book(): TrialBook {
    return this.organisation.state.trials;
  }
}
