import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { changeSetting } from '@economizer/contracts/api/admin';
import { getPlan } from '@economizer/contracts/api/plan';
import { listTrials, startTrial } from '@economizer/contracts/api/trials';
import { patternName } from '@economizer/format/figures';
import { describePlan, describeRepositories, numberedTitle, type PlanItem } from '@economizer/ledger/plan/wording';
import { Action } from '../parts/action';
import { repositoryLink } from '../parts/address';
import { BasisLabel, Card, Sentence } from '../parts/card';
import { TextTable } from '../parts/table';
import { useRepoIfAny } from '../repository/repository';
import { Loaded } from '../server/loaded';
import { call, useRoute } from '../server/queries';
import { FirstSteps } from './first-steps';

function StepAction({ item: { title, text, setting, trial }, repos }: { item: PlanItem; repos: string }): ReactNode {
  const { data } = useRoute(listTrials, { query: { repo: useRepoIfAny(), limit: 1 } });
  if ((!setting && !trial) || data?.levers.some(({ name, inUse }) => inUse && name === trial)) return null;
  const label = trial ? 'Start a trial' : 'Turn on';
  return (
    <Action
      label={label}
      subject={title}
      tone={trial ? undefined : 'primary'}
      question={`${title}: ${label.toLowerCase()} in ${patternName(repos)}?`}
      run={() =>
        setting
          ? call(changeSetting, { body: { ...setting, repos } })
          : call(startTrial, { body: { lever: trial ?? '', repos } })
      }
      done={`${title}: ${trial ? 'the trial has started' : 'the setting is saved'}.`}
    >
      <p>{text}</p>
    </Action>
  );
}

function Step({ item, repos }: { item: PlanItem; repos: string }): ReactNode {
  const { amount, basis, figures, text, command } = item;
  return (
    <li>
      <strong className="amount">{amount}</strong>
      <div>
        <p>
          <strong>{numberedTitle(item)}</strong> {basis && <BasisLabel basis={basis} />} {figures}
        </p>
        <p className="quiet">
          <Sentence text={text} />
        </p>
        {command && <code>{command}</code>}
      </div>
      <StepAction item={item} repos={repos} />
    </li>
  );
}

/** For the organisation, or within a repository's pages for that one. */
export function Plan(): ReactNode {
  const repos = useRepoIfAny() ?? '*';
  return (
    <Loaded query={useRoute(getPlan, { query: { repos } })}>
      {(plan) => {
        if (plan.costUsd === 0) return <FirstSteps />;
        const repositories = describeRepositories(plan.repositories);
        return (
          <>
            {describePlan(plan).map(({ title, note, steps }) => (
              <Card key={title} title={title} note={note}>
                {steps.length > 0 && (
                  <ul className="plan">
                    {steps.map((item) => (
                      <Step key={item.title + item.text} item={item} repos={repos} />
                    ))}
                  </ul>
                )}
              </Card>
            ))}
            {repos === '*' && plan.repositories.length > 0 && (
              <Card title={repositories.title}>
                <TextTable {...repositories} first={(repo) => <Link to={repositoryLink(repo, 'plan')}>{repo}</Link>} />
              </Card>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
