import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Answer } from '@economizer/contracts/api/route';
import { listTrials, startTrial, stopTrial, type TrialReport } from '@economizer/contracts/api/trials';
import type { Trial } from '@economizer/contracts/ledger';
import { headOf, notesOn } from '@economizer/experiments/reports/notes';
import { isLive } from '@economizer/experiments/trials/trials';
import { count, percent } from '@economizer/format/figures';
import { localTime } from '@economizer/format/time';
import { Action } from '../parts/action';
import { repositoryLink } from '../parts/address';
import { Badge, Card, Empty, Sentence, Stat, type Tone } from '../parts/card';
import { Caveat, toneOf } from '../parts/delivery';
import { Pager, usePaging } from '../parts/pager';
import { useRepoIfAny } from '../repository/repository';
import { MeasuredStat, SavingStat, SuccessStat } from '../savings/evidence';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { useSession } from '../session/session';

type Lever = Answer<typeof listTrials>['levers'][number];

const tones: Record<Trial['status'], Tone> = {
  running: 'info',
  promoted: 'good',
  'rolled-back': 'bad',
  stopped: 'plain',
};

const where = (repos: string): string => (repos === '*' ? 'all repositories' : repos);

function TrialCard({ trial }: { trial: TrialReport }): ReactNode {
  const { id, lever, status, evidence, decision, repos, delivery } = trial;
  const head = headOf(trial);
  const { savingOfBill, savingPerSolved, conversations } = evidence;
  const label = status === 'promoted' ? 'Withdraw' : 'Stop';
  const stop = isLive(trial) && (
    <Action
      label={label}
      subject={lever}
      repos={repos}
      tone="danger"
      question={`${label} ${lever}?`}
      run={() => call(stopTrial, { params: { id } })}
      done={`The trial of ${lever} has ended.`}
    >
      <p>New conversations in {where(repos)} will run without it. A later trial starts with no evidence.</p>
    </Action>
  );
  const title = (
    <>
      Trial of {lever} <Badge tone={toneOf(delivery, tones[status])}>{head.status}</Badge>
    </>
  );
  return (
    <Card
      title={title}
      note={`“${head.value}”, in ${where(repos)}, since ${localTime(trial.startedAt)}.`}
      controls={stop}
    >
      {delivery?.reasons.map((reason) => (
        <Caveat key={reason} text={reason} />
      ))}
      <div className="stats">
        <SavingStat evidence={evidence} other="without it">
          {savingOfBill && 'From the trigger on'}
        </SavingStat>
        {savingOfBill && <MeasuredStat label="Saving on the whole bill" interval={savingOfBill} format={percent} />}
        <MeasuredStat label="Saving per solved task" interval={savingPerSolved} format={percent} />
        <SuccessStat evidence={evidence} other="without it" />
        <Stat label="Conversations" value={count(conversations.treated + conversations.control)}>
          {count(conversations.treated)} with the lever, {count(conversations.control)} without
        </Stat>
      </div>
      <p>
        <Sentence text={decision?.reason ?? trial.assessment} />
      </p>
      {notesOn(trial).map((note) => (
        <p key={note} className="quiet">
          {note}
        </p>
      ))}
      {trial.rulings.map(({ repo, variant, value, outcome, reason }) => (
        <p key={`${repo} ${variant} ${outcome}`}>
          <Badge tone={outcome === 'harmed' ? 'bad' : 'good'}>{outcome}</Badge>{' '}
          <Link to={repositoryLink(repo, 'trials')}>{repo}</Link>, with “{value}”: {reason}
        </p>
      ))}
    </Card>
  );
}

function Start({ lever: { name, summary, defaultValue, choices }, repos }: { lever: Lever; repos: string }): ReactNode {
  return (
    <Action
      label="Start trial"
      subject={name}
      repos={repos}
      question={`Try ${name}?`}
      run={(fields) => call(startTrial, { body: { lever: name, ...fields } })}
      done={`The trial of ${name} has started.`}
    >
      <p>{summary} Half of the conversations outside the control group will get it.</p>
      <label className="field">
        Value
        {choices ? (
          <select name="value" defaultValue={defaultValue}>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <input name="value" required defaultValue={defaultValue} />
        )}
      </label>
      <label className="field">
        Repositories; * stands for any characters
        <input name="repos" required defaultValue={repos} />
      </label>
    </Action>
  );
}

/** The organisation's trials with their pooled evidence, or one repository's with its own. */
export function Trials(): ReactNode {
  const repo = useRepoIfAny();
  const paging = usePaging(10);
  const session = useSession();
  const repos = repo ?? (session.mayChange('*') ? '*' : (session.repos[0] ?? '*'));
  return (
    <Loaded query={useRoute(listTrials, { query: { repo, ...paging } })}>
      {({ trials, total, levers }) => (
        <>
          {total === 0 && <Empty title="No trial yet">An admin can start one below.</Empty>}
          {trials.map((trial) => (
            <TrialCard key={trial.id} trial={trial} />
          ))}
          <Pager {...paging} total={total} />
          <Card
            title="Levers to try"
            note="One is promoted when it is cheaper at no worse success, and rolled back on harm."
          >
            <ul className="entries">
              {levers.map((lever) => (
                <li key={lever.name}>
                  <div>
                    <strong>{lever.name}</strong>
                    <p className="quiet">
                      {lever.summary} Risk: {lever.risk}.
                    </p>
                  </div>
                  {lever.inUse ? <Badge tone="info">has a trial</Badge> : <Start lever={lever} repos={repos} />}
                </li>
              ))}
            </ul>
          </Card>
        </>
      )}
    </Loaded>
  );
}
